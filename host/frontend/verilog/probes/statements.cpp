// Decisions and case arms in procedural code.

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/TimingControl.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/statements/LoopStatements.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/probes/behaviour.hpp"

namespace hilt {
namespace {

using ast::StatementKind;

std::size_t count_edges(const Elaboration& design, const ast::TimingControl& timing) {
    std::size_t edges = 0;
    for (const ast::SignalEventControl* event : events_in(timing)) {
        // Yosys would drop the qualifier, and proofs would then be about another design.
        if (event->iffCondition != nullptr) {
            throw design.error("not-hardware"_name, event->iffCondition->sourceRange.start(),
                               "hilt cannot synthesise 'iff' on an event",
                               "test the condition with an 'if' inside the block");
        }
        if (event->edge != ast::EdgeKind::None) ++edges;
    }
    return edges;
}

/// The declaration after which the statements of its block begin.
const syntax::SyntaxNode& last_declaration_beside(const syntax::SyntaxNode& declaration) {
    const syntax::SyntaxNode& block = *declaration.parent;
    const syntax::SyntaxNode* last = &declaration;
    const auto* body = block.as_if<syntax::BlockStatementSyntax>();
    for (const syntax::SyntaxNode* item :
         body != nullptr ? body->items : block.as<syntax::FunctionDeclarationSyntax>().items) {
        if (!syntax::StatementSyntax::isKind(item->kind)) last = item;
    }
    return *last;
}

}  // namespace

void Behaviour::process(const ast::ProceduralBlockSymbol& block, const Region& region) {
    using enum ast::ProceduralBlockKind;
    if (block.isFromAssertion || block.procedureKind == Initial || block.procedureKind == Final) return;
    const auto* timed = block.getBody().as_if<ast::TimedStatement>();
    const std::size_t edges = timed != nullptr ? count_edges(design_, timed->timing) : 0;
    const Context context{
        .region = &region, .armed = edges > 0 ? "hilt__edge" : "hilt__sample", .fault = fault_input()};
    block_ = &block;
    const bool is_procedure = block.procedureKind == Always || block.procedureKind == AlwaysFF;
    if (is_procedure && (timed == nullptr || timed->timing.kind == ast::TimingControlKind::Delay)) {
        throw design_.error("not-hardware"_name, block.location,
                            "this block does not begin with an event control, so it is not hardware",
                            "write 'always @(posedge CLOCK)' or 'always @*', or put it inside `ifndef SYNTHESIS");
    }
    const auto controlled = asynchronous_.find(block.getSyntax());
    if (controlled == asynchronous_.end()) {
        statement(timed != nullptr ? timed->stmt : block.getBody(), context);
        return;
    }
    // What a control loads takes no fault, so that a constant stays one.
    const AsynchronousBlock& loading = controlled->second;
    with_controls(timed->stmt, {.region = &region,
                                .armed = fmt::format("({} ? hilt__sample : hilt__edge)", loading.load),
                                .loading = &loading});
}

void Behaviour::with_controls(const ast::Statement& node, Context context) {
    if (probes_.skip_debug(context, node.syntax)) return;
    if (const auto* block = node.as_if<ast::BlockStatement>()) {
        with_controls(block->body, context);
        return;
    }
    const auto* list = node.as_if<ast::StatementList>();
    if (list == nullptr) {
        statement(node, context);
        return;
    }
    const auto test = std::ranges::find_if(list->list, [&](const ast::Statement* item) {
        const auto* written =
            item->syntax != nullptr ? item->syntax->as_if<syntax::ConditionalStatementSyntax>() : nullptr;
        return written != nullptr && written->elseClause != nullptr &&
               context.loading->tests.contains(written->predicate);
    });
    for (auto item = list->list.begin(); item != list->list.end(); ++item) {
        const auto* simple = (*item)->as_if<ast::ExpressionStatement>();
        if (simple == nullptr || test == list->list.end() || item > test) {
            statement(**item, context);
        } else if (!probes_.skip_debug(context, simple->syntax)) {
            context.construct = simple->syntax;
            skip(simple->expr, context, "it comes before the test of an asynchronous reset");
        }
    }
}

void Behaviour::statement(const ast::Statement& node, Context context) {
    if (node.syntax != nullptr && is_simulation_only(*node.syntax)) return;
    if (probes_.skip_debug(context, node.syntax)) return;
    context.construct = node.syntax;
    switch (node.kind) {
        case StatementKind::Block:
            statement(node.as<ast::BlockStatement>().body, context);
            return;
        case StatementKind::Timed:
            // Yosys would ignore the event, as it does a delay.
            if (node.as<ast::TimedStatement>().timing.kind != ast::TimingControlKind::Delay) {
                throw design_.error("not-hardware"_name, node.sourceRange.start(),
                                    "this statement waits for an event inside a block",
                                    "write the block as a state machine with one event control, at its start");
            }
            statement(node.as<ast::TimedStatement>().stmt, context);
            return;
        case StatementKind::List:
            for (const ast::Statement* item : node.as<ast::StatementList>().list) statement(*item, context);
            return;
        case StatementKind::ExpressionStatement:
            probes_.place(context, {node.syntax}, root(node.as<ast::ExpressionStatement>().expr, context));
            return;
        case StatementKind::Return:
            if (const ast::Expression* value = node.as<ast::ReturnStatement>().expr) {
                probes_.place(context, {node.syntax}, root(*value, context));
            }
            return;
        case StatementKind::VariableDeclaration:
            declaration(node, context);
            return;
        case StatementKind::Conditional:
            conditional(node.as<ast::ConditionalStatement>(), context);
            return;
        case StatementKind::Case:
            selection(node.as<ast::CaseStatement>(), context);
            return;
        case StatementKind::ForLoop:
        case StatementKind::ForeachLoop:
        case StatementKind::RepeatLoop:
        case StatementKind::WhileLoop:
        case StatementKind::DoWhileLoop:
        case StatementKind::ForeverLoop:
            loop(node, context);
            return;
        case StatementKind::Empty:
        case StatementKind::Break:
        case StatementKind::Continue:
        case StatementKind::Disable:
            return;
        case StatementKind::ProceduralAssign:
        case StatementKind::ProceduralDeassign:
            throw design_.error("not-hardware"_name, node.sourceRange.start(),
                                "hilt cannot synthesise 'assign', 'deassign', 'force' or 'release' inside a block",
                                "use '=' or '<='; for a set or reset, add its edge to the register's own block");
        default:
            throw design_.error("not-hardware"_name, node.sourceRange.start(),
                                "this statement does not describe hardware",
                                "put simulation-only code inside `ifndef SYNTHESIS");
    }
}

void Behaviour::conditional(const ast::ConditionalStatement& node, const Context& context) {
    const auto& written = node.syntax->as<syntax::ConditionalStatementSyntax>();
    const ast::Expression& test = bare(*node.conditions.front().expr);
    std::optional<Probes::Added> added;
    if (node.conditions.size() == 1 && node.conditions.front().pattern == nullptr && !has_side_effects(test)) {
        Context of_test = context;
        // A control that is tested twice cannot follow a fault in one of its tests.
        if (const AsynchronousBlock* loading = context.loading; loading != nullptr &&
                                                                loading->tests.contains(written.predicate) &&
                                                                loading->tests.size() == loading->controls.size()) {
            of_test.reset_block = block_;
            of_test.fault = fault_input();
        }
        added = decision(test, PointKind::if_statement, of_test);
    } else {
        const std::string reason = "it matches patterns or has side effects, which a probe would repeat";
        probes_.skip(context, *written.predicate, reason);
        for (const auto& condition : node.conditions) skip(*condition.expr, context, reason);
    }

    probes_.place(context, {&written}, added ? added->code : "");
    for (const bool outcome : {true, false}) {
        if (const ast::Statement* arm = outcome ? &node.ifTrue : node.ifFalse)
            statement(*arm, in_arm(added ? context.under({added->id, outcome}) : context, *written.predicate, outcome));
    }
}

// An arm that no asynchronous control can run is like any clocked code.
Context Behaviour::in_arm(Context context, const syntax::SyntaxNode& predicate, bool outcome) const {
    if (context.loading == nullptr || !context.loading->tests.contains(&predicate)) return context;
    const auto [may_hold, may_fail] = context.loading->tests.at(&predicate).loading;
    if (outcome ? may_hold : may_fail) return context;
    context.loading = nullptr;
    context.armed = "hilt__edge";
    context.fault = fault_input();
    return context;
}

void Behaviour::selection(const ast::CaseStatement& node, const Context& context) {
    const auto& written = node.syntax->as<syntax::CaseStatementSyntax>();
    probes_.place(context, {&written}, root(node.expr, context));
    const auto arm = [&](const syntax::SyntaxNode& at, const std::string& labels, Anchor anchor, std::size_t index) {
        const std::string text = fmt::format("case ({}) {}", design_.text(*written.expr), labels);
        const Probes::Added added =
            add(context, at, {.kind = PointKind::case_arm, .text = text, .case_place = design_.place(written)}, "1'b1");
        origins_.try_emplace(added.id, PointOrigin{.selection = &node, .arm = index});
        probes_.place(context, anchor, added.code);
        return context.under({added.id, true});
    };

    std::size_t group = 0;
    for (const syntax::CaseItemSyntax* item : written.items) {
        if (const auto* fallback = item->as_if<syntax::DefaultCaseItemSyntax>()) {
            statement(*node.defaultCase, arm(*item, "default", {fallback->clause}, node.items.size()));
            continue;
        }
        const auto& labelled = item->as<syntax::StandardCaseItemSyntax>();
        std::vector<std::string> labels;
        for (const syntax::ExpressionSyntax* label : labelled.expressions) labels.push_back(design_.text(*label));
        for (const ast::Expression* label : node.items[group].expressions) {
            if (!constant_value(design_, *label))
                skip(*label, context, "it is the label of a case arm, which counts as a branch");
        }
        statement(*node.items[group].stmt,
                  arm(*item, fmt::format("{}", fmt::join(labels, ", ")), {labelled.clause}, group));
        ++group;
    }
    if (node.defaultCase == nullptr) arm(written, "default (implied)", {&written, Anchor::Kind::as_default_arm}, group);
}

void Behaviour::loop(const ast::Statement& node, const Context& context) {
    const std::string reason = "it controls a loop";
    const auto control = [&](const ast::Expression* expression) {
        if (expression != nullptr && !constant_value(design_, *expression)) skip(*expression, context, reason);
    };
    const auto open_ended = [&](const auto& repeated) {
        if (const syntax::SyntaxNode* test = bare(repeated.cond).syntax) probes_.skip(context, *test, reason);
        control(&repeated.cond);
        statement(repeated.body, context);
    };
    if (const auto* counted = node.as_if<ast::ForLoopStatement>()) {
        for (const ast::Expression* start : counted->initializers) control(start);
        control(counted->stopExpr);
        for (const ast::Expression* step : counted->steps) control(step);
        statement(counted->body, context);
    } else if (const auto* repeat = node.as_if<ast::RepeatLoopStatement>()) {
        control(&repeat->count);
        statement(repeat->body, context);
    } else if (const auto* tested_first = node.as_if<ast::WhileLoopStatement>()) {
        open_ended(*tested_first);
    } else if (const auto* tested_last = node.as_if<ast::DoWhileLoopStatement>()) {
        open_ended(*tested_last);
    } else if (const auto* each = node.as_if<ast::ForeachLoopStatement>()) {
        statement(each->body, context);
    } else {
        statement(node.as<ast::ForeverLoopStatement>().body, context);
    }
}

void Behaviour::declaration(const ast::Statement& node, Context context) {
    const ast::VariableSymbol& variable = node.as<ast::VariableDeclStatement>().symbol;
    // A static variable gets its value once, at power-up.
    if (variable.getInitializer() == nullptr || variable.lifetime == ast::VariableLifetime::Static) return;
    const syntax::SyntaxNode& written = *variable.getSyntax()->parent;
    if (probes_.skip_debug(context, &written)) return;
    context.construct = &written;
    if (written.kind == syntax::SyntaxKind::DataDeclaration) {
        const Anchor anchor{&last_declaration_beside(written), Anchor::Kind::after_declaration};
        probes_.place(context, anchor, root(*variable.getInitializer(), context));
    } else if (!constant_value(design_, *variable.getInitializer())) {
        skip(*variable.getInitializer(), context, "it controls a loop");
    }
}

}  // namespace hilt
