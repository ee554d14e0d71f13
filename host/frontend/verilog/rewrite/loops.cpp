#include "host/frontend/verilog/rewrite/loops.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/footprint.hpp"
#include "host/frontend/verilog/elaborate/loop_passes.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// How far Yosys unrolls a loop for which hilt has found no bound.
constexpr std::size_t unbounded_passes = 1024;

/// Finds the code that Yosys unrolls. It leaves a call with constant arguments to slang.
class UnrolledCode : public Visitor<UnrolledCode> {
public:
    explicit UnrolledCode(const Elaboration& design) : design_(design) {}

    void handle(const ast::ParameterSymbol& /*unused*/) {}
    void handle(const ast::SubroutineSymbol& subroutine) { subroutines.push_back(&subroutine); }

    void handle(const ast::ProceduralBlockSymbol& block) {
        if (block.isFromAssertion || design_.is_debug(*block.getSyntax())) return;
        is_initial_ = block.procedureKind == ast::ProceduralBlockKind::Initial;
        if (!is_initial_) bodies.push_back(&block.getBody());
        visitDefault(block);
        is_initial_ = false;
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall() || (call.syntax != nullptr && design_.is_debug(*call.syntax))) return;
        const ast::SubroutineSymbol* called = std::get<0>(call.subroutine);
        if (entered_.contains(called) || constant_value(design_, call)) return;
        entered_.insert(called);
        live.insert(called->getSyntax());
        const ast::SubroutineSymbol* outer = std::exchange(inside_, called);
        called->getBody().visit(*this);
        inside_ = outer;
    }

    void handle(const ast::ConditionalExpression& choice) {
        for (const ast::Expression* arm : {&choice.left(), &choice.right()}) refuse_recursion(*arm);
        visitDefault(choice);
    }

    void handle(const LoopNode auto& loop) {
        if (loop.syntax == nullptr || design_.is_debug(*loop.syntax)) return;
        // The count of a `repeat` is printed twice.
        const auto* repeat = loop.template as_if<ast::RepeatLoopStatement>();
        if (repeat == nullptr || !has_side_effects(repeat->count)) loops.insert(loop.syntax);
        if (is_initial_ && loop.kind == ast::StatementKind::ForeverLoop) passes[loop.syntax].reset();
        visitDefault(loop);
    }

    std::vector<const ast::Statement*> bodies;
    std::vector<const ast::SubroutineSymbol*> subroutines;
    std::set<const syntax::SyntaxNode*> live;
    std::set<const syntax::SyntaxNode*> loops;
    LoopPasses passes;

private:
    /// Yosys expands both arms, and so would never end.
    void refuse_recursion(const ast::Expression& arm) const {
        if (inside_ == nullptr || !footprint_of(arm).called.contains(inside_)) return;
        throw design_.error("recursion"_name, arm.sourceRange.start(),
                            fmt::format("hilt cannot synthesise '{}' calling itself in an arm of '?:'", inside_->name),
                            "choose with 'if ... else' in its place");
    }

    const Elaboration& design_;
    std::set<const ast::SubroutineSymbol*> entered_;
    const ast::SubroutineSymbol* inside_ = nullptr;
    bool is_initial_ = false;
};

/// Each form counts its passes in `hilt__pass`, which moves in the head alone, and so stays a constant for Yosys.
class LoopRewriter {
public:
    LoopRewriter(const LoopPasses& passes, Edits& edits) : passes_(passes), edits_(edits) {}

    void rewrite(const syntax::SyntaxNode& node) {
        const auto* simple = node.as_if<syntax::LoopStatementSyntax>();
        if (simple != nullptr && simple->repeatOrWhile.kind == slang::parsing::TokenKind::RepeatKeyword) {
            repeat(*simple);
        } else if (const auto* tested_last = node.as_if<syntax::DoWhileStatementSyntax>()) {
            do_while(*tested_last);
        } else if (!passes_.contains(&node)) {
            return;
        } else if (simple != nullptr) {
            edits_[simple->repeatOrWhile].instead = "for (;";
            edits_[simple->closeParen].after = fmt::format("&& {}; hilt__pass++)", limit(node, *simple->statement));
        } else if (const auto* endless = node.as_if<syntax::ForeverStatementSyntax>()) {
            edits_[endless->foreverKeyword].instead =
                fmt::format("for (; {}; hilt__pass++)", limit(node, *endless->statement));
        } else {
            counted(node.as<syntax::ForLoopStatementSyntax>());
        }
        edits_.wrap(node, "begin automatic int hilt__pass = 0;", "end");
    }

private:
    /// What keeps the loop going. Where there is no bound, Yosys meets a loop that it refuses.
    std::string limit(const syntax::SyntaxNode& loop, const syntax::SyntaxNode& body, std::size_t turns = 1) {
        const auto found = passes_.find(&loop);
        if (found == passes_.end()) return "1'b1";
        if (const std::optional<std::size_t> most = found->second)
            return fmt::format("(hilt__pass < {} `HILT__SIMULATED(|| 1'b1))", *most * turns);
        edits_.wrap(body,
                    fmt::format("begin if (hilt__pass == {} `HILT__SIMULATED(&& 1'b0)) begin for (;;); break; end",
                                unbounded_passes * turns),
                    "end");
        return "1'b1";
    }

    void counted(const syntax::ForLoopStatementSyntax& loop) {
        edits_[loop.semi1].after = loop.stopExpr != nullptr ? "(" : "(1'b1";
        edits_[loop.semi2].before = ") && " + limit(loop, *loop.statement);
        edits_[loop.closeParen].before = loop.steps.empty() ? "hilt__pass++" : ", hilt__pass++";
    }

    void repeat(const syntax::LoopStatementSyntax& loop) {
        edits_[loop.repeatOrWhile] = {
            .instead = "",
            .then = {{"for (longint hilt__left = (", loop.expr}, {") > 1'sb0 ? longint'({1'b0, $unsigned"}}};
        edits_[loop.closeParen].after =
            fmt::format("}}) : 0; hilt__left > hilt__pass && {}; hilt__pass++)", limit(loop, *loop.statement));
    }

    /// Body and test take turns, so that `continue` leads to the test.
    void do_while(const syntax::DoWhileStatementSyntax& loop) {
        edits_[loop.doKeyword].instead =
            fmt::format("for (; {}; hilt__pass++) if (!hilt__pass[0]) begin", limit(loop, *loop.statement, 2));
        edits_[loop.whileKeyword].instead = "end else if (!";
        edits_[loop.semi].before = ") break";
    }

    const LoopPasses& passes_;
    Edits& edits_;
};

std::size_t depth_of(const syntax::SyntaxNode* node) {
    return node->parent == nullptr ? 0 : depth_of(node->parent) + 1;
}

}  // namespace

void bound_loops(const Elaboration& design, std::span<const ast::Symbol* const> roots, Edits& edits) {
    UnrolledCode code(design);
    for (const ast::Symbol* root : roots) root->visit(code);
    // Also those that have only constant calls in this instance, since they share the text.
    for (const ast::SubroutineSymbol* subroutine : code.subroutines) {
        if (code.live.contains(subroutine->getSyntax())) code.bodies.push_back(&subroutine->getBody());
    }
    for (const ast::Statement* body : code.bodies) count_passes(design, *body, code.passes);
    // A loop that is the body of another is wrapped for itself first.
    std::vector<const syntax::SyntaxNode*> loops(code.loops.begin(), code.loops.end());
    std::ranges::sort(loops, std::greater{}, depth_of);
    LoopRewriter rewriter(code.passes, edits);
    for (const syntax::SyntaxNode* loop : loops) rewriter.rewrite(*loop);
}

}  // namespace hilt
