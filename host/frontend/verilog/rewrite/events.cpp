#include "host/frontend/verilog/rewrite/events.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/asynchronous.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

const syntax::TimingControlStatementSyntax& timed_body(const syntax::SyntaxNode& block) {
    return block.as<syntax::ProceduralBlockSyntax>().statement->as<syntax::TimingControlStatementSyntax>();
}

/// Gives a block with asynchronous controls one form for each tool.
class ControlRewriter {
public:
    ControlRewriter(const syntax::SyntaxNode& written, const AsynchronousBlock& block, Edits& edits)
        : written_(written.as<syntax::ProceduralBlockSyntax>()), block_(block), edits_(edits) {}

    void run() {
        add("wire " + block_.load + " =");
        add_load();
        add(fmt::format("; {}", written_.keyword.rawText()));
        edits_[written_.keyword] = {.instead = "", .then = std::exchange(pieces_, {})};
        if (needs_block(written_)) edits_.enclose(written_);

        const syntax::TimingControlStatementSyntax& timed = timed_body(written_);
        add_events();
        edits_[*timed.timingControl] = {.instead = "", .then = std::exchange(pieces_, {})};

        add_bodies();
        std::ranges::move(pieces_, std::back_inserter(before_statements().then));
        (block_.holder != nullptr ? edits_[block_.holder->end].before : edits_[timed].after) += " end `endif";
    }

private:
    using Outcomes = AsynchronousBlock::Outcomes;

    /// The forms part only below the outer declarations, since those may be registers.
    Edit& before_statements() {
        const syntax::BlockStatementSyntax* holder = block_.holder;
        if (holder == nullptr) return edits_[*timed_body(written_).timingControl];
        Edit* last = holder->blockName != nullptr ? &edits_[*holder->blockName] : &edits_[holder->begin];
        for (const syntax::SyntaxNode* item : holder->items) {
            if (!syntax::StatementSyntax::isKind(item->kind)) last = &edits_[*item];
        }
        return *last;
    }

    void add(std::string text, const syntax::SyntaxNode* node = nullptr) { pieces_.push_back({std::move(text), node}); }

    /// An expression that is true while a control stands. Events use it in place of the wire, since Verilator shares
    /// those that are written alike.
    void add_load() {
        std::string_view separator = "(";
        for (const syntax::SignalEventExpressionSyntax* control : block_.controls) {
            const bool is_high = control->edge.kind == slang::parsing::TokenKind::PosEdgeKeyword;
            add(fmt::format("{} {}(", std::exchange(separator, ") ||"), is_high ? "1'b0 != " : "!"), control->expr);
        }
        add("))");
    }

    /// Yosys takes one control, so it gets their OR. A simulator must run the block again whenever what it loads may
    /// have changed, and also at power-up and for the probes, when the harness moves `hilt_wake`.
    void add_events() {
        add("@(", block_.clock);
        add(fmt::format("`ifndef HILT__SIMULATION or posedge {} `else `HILT__POWERED or edge hilt__top.hilt_wake iff",
                        block_.load));
        add_load();
        for (const syntax::SignalEventExpressionSyntax* control : block_.controls) {
            add("or edge (", control->expr);
            add(") iff");
            add_load();
        }
        for (const std::string& signal : block_.data) add(fmt::format("or {} iff {}", signal, block_.load));
        add("`endif )");
    }

    /// Yosys wants `if (CONTROL) ... else ...`, so each branch is all of the body, without the paths that it cannot
    /// take. Yosys makes no register of a variable that only the first assigns, so the second has a dead copy of that.
    void add_bodies() {
        add(fmt::format("`ifndef HILT__SIMULATION if ({0}) begin : {0}_loading", block_.load));
        add_body(&AsynchronousBlock::Test::loading, false);
        add(fmt::format("end else begin if ({0}) begin : {0}_dead", block_.load));
        add_body(&AsynchronousBlock::Test::loading, true);
        add("end");
        add_body(&AsynchronousBlock::Test::clocked, false);
        // In its first evaluation, Verilator takes every event without an edge to have happened, whatever its `iff`.
        add(block_.data.empty() ? "end `else begin"
                                : fmt::format("end `else if (hilt__top.hilt_powered || {}) begin", block_.load));
    }

    void add_body(Outcomes AsynchronousBlock::Test::* when, bool is_plain) {
        Variation variation{.is_plain = is_plain};
        for (const auto& [predicate, test] : block_.tests) {
            const auto [may_hold, may_fail] = test.*when;
            if (may_hold == may_fail) continue;
            variation.instead[predicate] = may_hold ? "1'b1" : "1'b0";
            const auto* statement = predicate->parent->as_if<syntax::ConditionalStatementSyntax>();
            if (statement != nullptr && may_fail) variation.instead[statement->statement] = "begin end";
            if (statement != nullptr && may_hold && statement->elseClause != nullptr)
                variation.instead[statement->elseClause->clause] = "begin end";
        }
        const auto shared = std::make_shared<const Variation>(std::move(variation));
        for (const syntax::SyntaxNode* statement : block_.statements) pieces_.push_back({"", statement, shared});
    }

    const syntax::ProceduralBlockSyntax& written_;
    const AsynchronousBlock& block_;
    Edits& edits_;
    std::vector<Piece> pieces_;
};

}  // namespace

void unify_events(const Elaboration& design, DecisionTable& table, Edits& edits) {
    AsynchronousBlocks blocks = asynchronous_blocks(design);
    std::set<const syntax::SyntaxNode*> done;
    for (const ast::ProceduralBlockSymbol* symbol : clocked_blocks(design)) {
        const syntax::SyntaxNode& written = *symbol->getSyntax();
        if (!done.insert(&written).second) continue;
        const auto found = blocks.find(&written);
        if (found == blocks.end()) {
            for (const auto* event : nodes_in<syntax::SignalEventExpressionSyntax>(*timed_body(written).timingControl))
                edits[*event].after += "`HILT__POWERED";
            continue;
        }
        ControlRewriter(written, found->second, edits).run();
        if (const std::optional<slang::SourceLocation>& stray = found->second.stray_load) {
            table.warnings.push_back(warning_of(
                "stray-load"_name, design.place(*stray),
                "this assignment also runs while the block's asynchronous reset stands, and so is an asynchronous load",
                "hilt reads it as Yosys does, and other tools make a plain register; give it a block of its own"));
        }
    }
}

}  // namespace hilt
