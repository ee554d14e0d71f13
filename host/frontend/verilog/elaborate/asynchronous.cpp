#include "host/frontend/verilog/elaborate/asynchronous.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <slang/ast/Lookup.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/edge_levels.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {
namespace {

/// Finds the controls, which are the first signals of the event list that the block tests.
struct TestedEdges : Visitor<TestedEdges> {
    TestedEdges(EdgeLevels listed, std::size_t controls) : edges(std::move(listed)), wanted(controls) {}

    template <typename Node>
        requires std::same_as<Node, ast::ConditionalStatement> || std::same_as<Node, ast::ConditionalExpression>
    void handle(const Node& choice) {
        find_edges(*choice.conditions.front().expr, edges, found);
        if (found.size() < wanted) visitDefault(choice);
    }

    EdgeLevels edges;
    std::size_t wanted;
    EdgeLevels found;
};

/// Follows the paths that one instance of a block can take while a control stands.
class LoadingWalk : public Visitor<LoadingWalk> {
public:
    LoadingWalk(const Elaboration& design, const ast::ProceduralBlockSymbol& symbol, const EdgeLevels& controls,
                AsynchronousBlock& block)
        : design_(design), symbol_(symbol), controls_(controls), block_(block), path_{.standing = controls} {}

    void run() {
        symbol_.getBody().as<ast::TimedStatement>().stmt.visit(*this);
        for (const Stray& stray : strays_) {
            if (stray.needs_old_value) {
                throw design_.error(
                    "async-shape"_name, stray.location,
                    fmt::format("the edge of an asynchronous reset also runs this assignment to '{}', as if it were "
                                "the clock's",
                                stray.variable->name),
                    "write the block as 'if (RESET) ... else ...', and give registers that have no reset a block of "
                    "their own");
            }
            block_.stray_load = block_.stray_load.value_or(stray.location);
        }
    }

    void handle(const ast::ConditionalStatement& statement) {
        if (design_.is_debug(*statement.syntax)) return;
        branch(*statement.conditions.front().expr,
               *statement.syntax->as<syntax::ConditionalStatementSyntax>().predicate, &statement.ifTrue,
               statement.ifFalse);
    }

    void handle(const ast::ConditionalExpression& choice) {
        const auto* written = choice.syntax != nullptr
                                  ? without_parentheses(*choice.syntax).as_if<syntax::ConditionalExpressionSyntax>()
                                  : nullptr;
        if (written == nullptr) {
            visitDefault(choice);
        } else {
            branch(*choice.conditions.front().expr, *written->predicate, &choice.left(), &choice.right());
        }
    }

    void handle(const ast::CaseStatement& statement) {
        const bool was_conditional = std::exchange(path_.is_conditional, true);
        if (!design_.is_debug(*statement.syntax)) visitDefault(statement);
        path_.is_conditional = was_conditional;
    }

    void handle(const ast::ExpressionStatement& statement) {
        if (!is_simulation_only(*statement.syntax) && !design_.is_debug(*statement.syntax)) visitDefault(statement);
    }
    void handle(const ast::ImmediateAssertionStatement& /*unused*/) {}
    void handle(const ast::ConcurrentAssertionStatement& /*unused*/) {}

    void handle(const ast::ForLoopStatement& loop) {
        for (const ast::Expression* start : loop.initializers) {
            if (const ast::Expression* counter = target_of(*start))
                inner_variables_.erase(counter->getSymbolReference());
        }
        visitDefault(loop);
    }

    void handle(const ast::VariableDeclStatement& declaration) {
        const ast::VariableSymbol& variable = declaration.symbol;
        const auto declares = [&](const syntax::SyntaxNode* statement) {
            return is_inside(*variable.getSyntax(), *statement);
        };
        if (path_.is_clocked_too && variable.lifetime == ast::VariableLifetime::Static &&
            std::ranges::any_of(block_.statements, declares))
            inner_variables_.insert(&variable);
        if (const ast::Expression* value = variable.getInitializer()) value->visit(*this);
    }

    void handle(const ast::CallExpression& call) {
        for (const ast::Expression* argument : operands_of(call)) argument->visit(*this);
        if (call.isSystemCall() || !called_.insert(std::get<0>(call.subroutine)).second) return;
        const bool was_in_call = std::exchange(is_in_call_, true);
        std::get<0>(call.subroutine)->getBody().visit(*this);
        is_in_call_ = was_in_call;
    }

    void handle(const ast::AssignmentExpression& assignment) {
        read_.clear();
        const std::size_t selections = selections_;
        assignment.right().visit(*this);
        for (const ast::Expression* part : parts_of(assignment.left())) {
            targets_.insert(&root_of(*part));
            part->visit(*this);
            const ast::Symbol* variable = root_of(*part).getSymbolReference();
            if (inner_variables_.contains(variable)) {
                throw design_.error("async-shape"_name, variable->location,
                                    fmt::format("'{}' is declared in an inner block that both the clock and an "
                                                "asynchronous reset run",
                                                variable->name),
                                    "declare it in the module, or make it automatic");
            }
            if (assignment.isBlocking()) {
                temporaries_.insert(variable);
            } else if (path_.is_selected || selections_ != selections) {
                std::erase_if(strays_, [&](const Stray& stray) {
                    return stray.variable == variable && (part == &root_of(*part) || part->isEquivalentTo(*stray.part));
                });
            } else if (variable != nullptr && (path_.is_conditional || !read_.empty())) {
                strays_.push_back(
                    {variable, part, assignment.sourceRange.start(), path_.is_conditional || read_.contains(variable)});
            }
        }
    }

    void handle(const ast::ValueExpressionBase& value) {
        const auto is_control = [&](const EdgeLevel& control) { return control.signal->isEquivalentTo(value); };
        if (targets_.contains(&value) || signal_behind(value.symbol) == nullptr ||
            temporaries_.contains(&value.symbol) || std::ranges::any_of(controls_, is_control))
            return;
        const std::string name = identifier(value.symbol.name);
        if (const auto* far = value.as_if<ast::HierarchicalValueExpression>()) {
            note_far_signal(*far);
        } else if (ast::Lookup::unqualified(*symbol_.getParentScope(), value.symbol.name) == &value.symbol) {
            block_.data.insert(name);
        } else {
            return;
        }
        read_.insert(&value.symbol);
    }

private:
    struct Path {
        EdgeLevels standing;          ///< The controls with which it can be taken.
        bool is_clocked_too = true;   ///< It can be taken while none stands.
        bool is_selected = false;     ///< A control chose it.
        bool is_conditional = false;  ///< Something else did.
    };
    struct Stray {
        const ast::Symbol* variable;
        const ast::Expression* part;  ///< Of the variable.
        slang::SourceLocation location;
        bool needs_old_value;
    };

    template <typename Node>
    void branch(const ast::Expression& test, const syntax::SyntaxNode& predicate, const Node* when_true,
                const Node* when_false) {
        test.visit(*this);
        EdgeLevels tested;
        if (!is_in_call_) find_edges(test, with_implied(controls_), tested);
        for (const bool outcome : {true, false}) {
            Path inner = path_after(test, outcome, !tested.empty());
            if (!tested.empty()) {
                AsynchronousBlock::Test& entry = block_.tests[&predicate];
                (outcome ? entry.loading.may_hold : entry.loading.may_fail) |= !inner.standing.empty();
                (outcome ? entry.clocked.may_hold : entry.clocked.may_fail) |= inner.is_clocked_too;
            }
            const Node* arm = outcome ? when_true : when_false;
            if (arm == nullptr || inner.standing.empty()) continue;
            if (inner.is_selected) ++selections_;
            std::swap(path_, inner);
            arm->visit(*this);
            std::swap(path_, inner);
        }
    }

    [[nodiscard]] Path path_after(const ast::Expression& test, bool outcome, bool reads_control) const {
        Path inner = path_;
        if (!reads_control) {
            const std::optional<bool> constant = constant_truth(design_, test);
            if (constant == !outcome) inner.standing.clear();
            inner.is_conditional = inner.is_conditional || !constant;
            return inner;
        }
        EdgeLevels idle = controls_;
        for (EdgeLevel& control : idle) control.level = !control.level;
        const auto truth = [&](const EdgeLevel& control) { return truth_with(design_, test, {control}); };
        std::erase_if(inner.standing, [&](const EdgeLevel& control) { return truth(control) == !outcome; });
        inner.is_clocked_too = inner.is_clocked_too && truth_with(design_, test, idle) != !outcome;
        const bool is_forced =
            std::ranges::all_of(inner.standing, [&](const EdgeLevel& control) { return truth(control) == outcome; });
        inner.is_selected = inner.is_selected || is_forced || !inner.is_clocked_too;
        inner.is_conditional = true;
        return inner;
    }

    /// slang keeps no syntax for a name that has a select after it.
    void note_far_signal(const ast::HierarchicalValueExpression& value) {
        for (const auto* name : nodes_in<syntax::ScopedNameSyntax>(*symbol_.getSyntax())) {
            if (name->right->getFirstToken().valueText() == value.symbol.name && !value.ref.path.empty() &&
                name->getFirstToken().valueText() == value.ref.path.front().symbol->name)
                block_.data.insert(fmt::format("{}.{}", print_code(*name->left), identifier(value.symbol.name)));
        }
    }

    const Elaboration& design_;
    const ast::ProceduralBlockSymbol& symbol_;
    const EdgeLevels& controls_;
    AsynchronousBlock& block_;
    Path path_;
    std::size_t selections_ = 0;  ///< How many selected paths have been entered.
    bool is_in_call_ = false;
    std::set<const ast::Symbol*> called_;
    std::set<const ast::Symbol*> temporaries_;  ///< The block has written them before it reads them.
    std::set<const ast::Symbol*> read_;         ///< By the present assignment.
    /// The copy for Yosys would declare these twice, once for the clock and once for the controls.
    std::set<const ast::Symbol*> inner_variables_;
    std::set<const ast::Expression*> targets_;
    std::vector<Stray> strays_;
};

/// The edges without the clock's.
EdgeLevels controls_of(const Elaboration& design, const ast::ProceduralBlockSymbol& block, const EdgeLevels& edges) {
    const ast::Statement& body = block.getBody().as<ast::TimedStatement>().stmt;
    TestedEdges tested(edges, edges.size() - 1);
    body.visit(tested);
    // What a wire is made of counts only second, since a gated clock is such a wire too.
    if (tested.found.size() < tested.wanted) {
        tested.edges = with_implied(edges);
        body.visit(tested);
    }
    for (const EdgeLevel& edge : edges) {
        const auto is_twin = [&](const EdgeLevel& other) {
            return &other != &edge && other.signal->isEquivalentTo(*edge.signal);
        };
        if (std::ranges::any_of(edges, is_twin)) {
            throw design.error("async-shape"_name, block.location, "this block waits for two edges of one signal",
                               "give each edge a block and a register of its own, and select between those");
        }
    }
    if (tested.found.size() < tested.wanted) {
        throw design.error("async-shape"_name, block.location,
                           "this block has two clocks: no 'if' tests either signal of its event list",
                           "test an asynchronous reset with 'if (RESET) ... else ...', or take it out of the list");
    }
    tested.found.resize(tested.wanted);
    for (EdgeLevel& control : tested.found) {
        control = *std::ranges::find(edges, control.written, &EdgeLevel::written);
        if (control.signal->type->getBitWidth() == 1) continue;
        throw design.error("async-shape"_name, control.signal->sourceRange.start(),
                           "this asynchronous reset has several bits, and its edge is that of the lowest alone",
                           "select one bit, here and in the test");
    }
    return tested.found;
}

void find_statements(const Elaboration& design, const ast::ProceduralBlockSymbol& symbol, AsynchronousBlock& block) {
    const auto& written = symbol.getSyntax()->as<syntax::ProceduralBlockSyntax>();
    std::vector<const syntax::SyntaxNode*>& statements = block.statements;
    statements = {written.statement->as<syntax::TimingControlStatementSyntax>().statement};
    while (statements.size() == 1 && statements.front()->kind == syntax::SyntaxKind::SequentialBlockStatement) {
        block.holder = &statements.front()->as<syntax::BlockStatementSyntax>();
        statements.clear();
        for (const syntax::SyntaxNode* item : block.holder->items) {
            if (syntax::StatementSyntax::isKind(item->kind) && !is_simulation_only(*item) && !design.is_debug(*item))
                statements.push_back(item);
        }
    }
}

}  // namespace

std::vector<const ast::ProceduralBlockSymbol*> clocked_blocks(const Elaboration& design) {
    std::vector<const ast::ProceduralBlockSymbol*> blocks;
    const auto add = [&](const ast::Symbol& symbol) {
        using enum ast::ProceduralBlockKind;
        const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>();
        if (block != nullptr && (block->procedureKind == Always || block->procedureKind == AlwaysFF) &&
            !block->isFromAssertion && !design.is_debug(*block->getSyntax()) && !edges_of(*block).empty())
            blocks.push_back(block);
    };
    for_each_member(design.top().body, add);
    for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, add);
    return blocks;
}

AsynchronousBlocks asynchronous_blocks(const Elaboration& design) {
    AsynchronousBlocks blocks;
    for (const ast::ProceduralBlockSymbol* symbol : clocked_blocks(design)) {
        const EdgeLevels edges = edges_of(*symbol);
        if (edges.size() < 2) continue;
        const EdgeLevels controls = controls_of(design, *symbol, edges);
        AsynchronousBlock& block = blocks[symbol->getSyntax()];
        if (block.clock == nullptr) {
            block.load = fmt::format("hilt__load{}", blocks.size());
            find_statements(design, *symbol, block);
            for (const EdgeLevel& control : controls) block.controls.push_back(control.written);
            for (const EdgeLevel& edge : edges) {
                if (std::ranges::count(block.controls, edge.written) == 0) block.clock = edge.written;
            }
        }
        LoadingWalk(design, *symbol, controls, block).run();
    }
    return blocks;
}

}  // namespace hilt
