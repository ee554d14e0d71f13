#include "host/frontend/verilog/rewrite/normalise.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "hil/core/cache.hpp"
#include "host/frontend/verilog/elaborate/debug_code.hpp"
#include "host/frontend/verilog/elaborate/memory_image.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/size_limits.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"
#include "host/frontend/verilog/rewrite/assignment_kinds.hpp"
#include "host/frontend/verilog/rewrite/case_labels.hpp"
#include "host/frontend/verilog/rewrite/constant_nets.hpp"
#include "host/frontend/verilog/rewrite/corrections.hpp"
#include "host/frontend/verilog/rewrite/defparams.hpp"
#include "host/frontend/verilog/rewrite/disables.hpp"
#include "host/frontend/verilog/rewrite/events.hpp"
#include "host/frontend/verilog/rewrite/feedback.hpp"
#include "host/frontend/verilog/rewrite/lifetimes.hpp"
#include "host/frontend/verilog/rewrite/long_cases.hpp"
#include "host/frontend/verilog/rewrite/loops.hpp"
#include "host/frontend/verilog/rewrite/memory_fills.hpp"
#include "host/frontend/verilog/rewrite/promises.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

bool is_simulation_only_member(SyntaxKind kind) {
    using enum SyntaxKind;
    constexpr std::array kinds{ConcurrentAssertionMember,
                               ImmediateAssertionMember,
                               PropertyDeclaration,
                               SequenceDeclaration,
                               ClockingDeclaration,
                               DefaultClockingReference,
                               DefaultDisableDeclaration,
                               CovergroupDeclaration,
                               BindDirective,
                               SpecifyBlock,
                               FinalBlock,
                               ElabSystemTask,
                               TimeUnitsDeclaration,
                               DPIExport};
    return std::ranges::find(kinds, kind) != kinds.end();
}

std::vector<const syntax::SignalEventExpressionSyntax*> edges_in(const syntax::SyntaxNode& node) {
    auto edges = nodes_in<syntax::SignalEventExpressionSyntax>(node);
    std::erase_if(edges, [](const auto* event) { return !event->edge; });
    return edges;
}

class SyntaxPass {
public:
    SyntaxPass(const Elaboration& design, Edits& edits) : design_(design), edits_(edits) {}

    void visit(const syntax::SyntaxNode& node) {
        if (is_simulation_only_member(node.kind)) {
            edits_[node].instead = ";";
            return;
        }
        if (node.kind == SyntaxKind::AnsiPortList || node.kind == SyntaxKind::ParameterPortList ||
            node.kind == SyntaxKind::ParameterValueAssignment)
            drop_last_comma(node);
        if (is_simulation_only(node)) {
            // Even an empty block could spoil the shape by which Yosys knows an asynchronous reset.
            edits_[node].instead = node.parent->kind == SyntaxKind::SequentialBlockStatement ? "" : "begin end";
            return;
        }
        if (const auto* block = node.as_if<syntax::ProceduralBlockSyntax>()) unify_combinational(*block);
        if (node.kind == SyntaxKind::DelayControl || node.kind == SyntaxKind::Delay3) drop_named_delay(node);
        if (const auto* nets = node.as_if<syntax::NetDeclarationSyntax>()) tie_supplies(*nets);
        if (const auto* choice = node.as_if<syntax::ConditionalStatementSyntax>()) drop(choice->uniqueOrPriority);
        if (const auto* choice = node.as_if<syntax::CaseStatementSyntax>()) drop(choice->uniqueOrPriority);
        for (std::size_t i = 0; i < node.getChildCount(); ++i) {
            if (const syntax::SyntaxNode* child = node.childNode(i)) {
                visit(*child);
            } else if (const auto token = node.childToken(i);
                       token && token.rawText().starts_with("hilt__") && !design_.is_added(token.location())) {
                throw design_.error("name-taken"_name, token.location(),
                                    "names that begin with 'hilt__' are kept for hilt's probes", "rename it");
            }
        }
    }

private:
    /// Yosys infers no latch in always_comb, and Verilator never runs an `always @*` that reads nothing, so each tool
    /// defines the macro as the form that it gets right.
    void unify_combinational(const syntax::ProceduralBlockSyntax& block) {
        bool combinational = block.kind == SyntaxKind::AlwaysCombBlock || block.kind == SyntaxKind::AlwaysLatchBlock;
        const auto* timed = block.statement->as_if<syntax::TimingControlStatementSyntax>();
        if (block.kind == SyntaxKind::AlwaysBlock && timed != nullptr && edges_in(*timed->timingControl).empty() &&
            timed->timingControl->getFirstToken().kind == slang::parsing::TokenKind::At) {
            edits_[*timed->timingControl].instead = "";
            combinational = true;
        }
        if (combinational) edits_[block.keyword].instead = "`HILT__COMB";
    }

    /// slang only warns of one that ends a list, as most synthesis tools do.
    void drop_last_comma(const syntax::SyntaxNode& list) {
        const slang::parsing::Token last = list.childToken(list.getChildCount() - 2);
        if (last && last.kind == slang::parsing::TokenKind::Comma) edits_[last].instead = "";
    }

    /// The tools ignore delays, but must know their names, which may be those of a `specify` block.
    void drop_named_delay(const syntax::SyntaxNode& delay) {
        if (!nodes_in<syntax::IdentifierNameSyntax>(delay).empty() && !design_.is_debug(delay))
            edits_[delay].instead = "#1";
    }

    /// Yosys knows no supply nets.
    void tie_supplies(const syntax::NetDeclarationSyntax& nets) {
        const bool high = nets.netType.kind == slang::parsing::TokenKind::Supply1Keyword;
        if (!high && nets.netType.kind != slang::parsing::TokenKind::Supply0Keyword) return;
        edits_[nets.netType].instead = "wire";
        for (const syntax::DeclaratorSyntax* net : nets.declarators) {
            if (net->initializer == nullptr) edits_[*net].after = high ? "= '1" : "= '0";
        }
    }

    void drop(slang::parsing::Token keyword) {
        if (keyword) edits_[keyword].instead = "";
    }

    const Elaboration& design_;
    Edits& edits_;
};

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char character : text) {
        const bool plain = character >= ' ' && character != '"' && character != '\\';
        literal += plain ? std::string(1, static_cast<char>(character)) : fmt::format("\\{:03o}", character);
    }
    return literal + "\"";
}

/// The tools run in other folders, and their results are cached. So a memory image is stored in the cache under a hash
/// of its content, and the copies load it from there.
class MemoryImages : public Visitor<MemoryImages> {
public:
    MemoryImages(const Elaboration& design, Edits& edits, DecisionTable& table)
        : design_(design), edits_(edits), table_(table) {}

    void handle(const ast::ConditionalStatement& statement) {
        const auto taken = constant_truth(design_, *statement.conditions.front().expr);
        if (taken != false) statement.ifTrue.visit(*this);
        if (taken != true && statement.ifFalse != nullptr) statement.ifFalse->visit(*this);
    }

    void handle(const ast::CallExpression& call) {
        if (!call.isSystemCall() || !call.getSubroutineName().starts_with("$readmem")) return;
        const ast::Expression& argument = bare(*call.arguments().front());
        const slang::SourceLocation location = argument.sourceRange.start();
        const slang::ConstantValue name = constant_value(design_, argument);
        if (!name || argument.syntax == nullptr) {
            throw design_.error("bad-image"_name, location, "the name of this memory image is not a constant",
                                "make it a parameter");
        }
        const fs::path given = name.convertToStr().str();
        const fs::path file = memory_image_file(design_, location, given);
        if (!fs::is_regular_file(file)) {
            throw design_.error("no-file"_name, location,
                                fmt::format("cannot find the memory image '{}'", file.string()),
                                "put it in the current folder, or beside this source file");
        }
        const std::string content = read_text(file) + "\n";
        const fs::path stored = cached_build(
            "image", {content}, [&](const fs::path& folder) { write_file(folder / "image.mem", content); });
        const std::string literal = string_literal((stored / "image.mem").string());
        if (std::ranges::count(table_.files, file.string()) == 0) table_.files.push_back(file.string());
        // Instances share their text, so the name chooses among the stored images. Their paths have one length.
        std::optional<std::string>& choice = edits_[*argument.syntax].instead;
        if (!choice) {
            choice = literal;
        } else if (choice->find(literal) == std::string::npos || choice->starts_with('(')) {
            // A name that is put together from bits may hold zero bytes, which its text does not.
            const std::string value = name.isInteger() ? name.integer().toString(slang::LiteralBase::Hex, true)
                                                       : string_literal(given.string());
            const std::string test = fmt::format("(({}) == {})", print_code(*argument.syntax), value);
            if (choice->find(test) == std::string::npos) choice = fmt::format("{} ? {} : {}", test, literal, *choice);
        }
    }

private:
    const Elaboration& design_;
    Edits& edits_;
    DecisionTable& table_;
};

class CorrectionPass : public Visitor<CorrectionPass> {
public:
    CorrectionPass(const Elaboration& design, Edits& edits)
        : design_(design), edits_(edits), corrections_(design, edits) {}

    void handle(const ast::ParameterSymbol& parameter) {
        if (const ast::Expression* value = parameter.getInitializer()) corrections_.constant(*value);
    }
    void handle(const ast::TimingControl& /*unused*/) {}
    void handle(const ast::ExpressionStatement& statement) { corrections_.statement(statement); }
    void handle(const ast::Expression& expression) { corrections_.expression(expression); }
    void handle(const ast::CaseStatement& statement) {
        visitDefault(statement);
        for (const ast::CaseStatement::ItemGroup& item : statement.items) {
            for (const ast::Expression* label : item.expressions)
                correct_label(design_, *statement.expr.type, *label, edits_);
        }
    }

private:
    const Elaboration& design_;
    Edits& edits_;
    Corrections corrections_;
};

/// Finds the instances that the copies hold, and the subroutines that those call from outside any instance.
struct Roots : Visitor<Roots> {
    explicit Roots(const Elaboration& elaborated) : design(elaborated) {
        std::ranges::copy(design.interfaces(), std::back_inserter(all));
        for (std::size_t next = 0; next < all.size();) all[next++]->visit(*this);
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall() || call.syntax == nullptr || design.is_debug(*call.syntax)) return;
        const ast::SubroutineSymbol* called = std::get<0>(call.subroutine);
        if (called->getParentScope()->getContainingInstance() == nullptr && std::ranges::count(all, called) == 0)
            all.push_back(called);
    }

    const Elaboration& design;
    std::vector<const ast::Symbol*> all{&design.top()};
};

}  // namespace

Edits normalise(const Elaboration& design, DecisionTable& table) {
    Edits edits = without_debug_code(design);
    SyntaxPass pass(design, edits);
    for (const syntax::SyntaxNode* declaration : design.declarations()) pass.visit(*declaration);
    make_automatic(design, edits);
    move_defparams(design, edits);
    inline_constant_nets(design, edits);
    unify_assignments(design, edits);
    CorrectionPass corrections(design, edits);
    MemoryImages images(design, edits, table);
    const Roots roots(design);
    mark_promises(design, roots.all, table, edits);
    for (const ast::Symbol* root : roots.all) root->visit(corrections);
    for (const ast::Symbol* root : roots.all) root->visit(images);
    // The certificates of the first rules count the unknown bits of the netlist that Yosys makes without these.
    if (!design.has_first_rules()) {
        rewrite_long_cases(design, edits);
        limit_loops(design, rewrite_memory_fills(design, edits));
    }
    replace_disables(design, edits);
    bound_loops(design, roots.all, edits);
    expose_feedback(design, edits);
    unify_events(design, table, edits);
    return edits;
}

}  // namespace hilt
