// The part of Behaviour that puts the hooks for faults into decisions and assignments.

#include <algorithm>

#include <fmt/format.h>
#include <slang/ast/TimingControl.h>
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/probes/behaviour.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

/// The comparison that differs only where the operands are equal.
const char* shifted_operator(SyntaxKind kind) {
    if (kind == SyntaxKind::LessThanExpression) return "<=";
    if (kind == SyntaxKind::LessThanEqualExpression) return "<";
    if (kind == SyntaxKind::GreaterThanExpression) return ">=";
    return kind == SyntaxKind::GreaterThanEqualExpression ? ">" : nullptr;
}

/// Whether a value takes its meaning from the assignment that it stands in, or leaves a net undriven.
bool resists_inversion(const syntax::SyntaxNode& node) {
    if (node.kind == SyntaxKind::AssignmentPatternExpression ||
        node.kind == SyntaxKind::StreamingConcatenationExpression || node.kind == SyntaxKind::TaggedUnionExpression) {
        return true;
    }
    const bool is_literal =
        node.kind == SyntaxKind::IntegerVectorExpression || node.kind == SyntaxKind::UnbasedUnsizedLiteralExpression;
    if (is_literal) return print_code(node).find_first_of("zZ?") != std::string::npos;
    return std::ranges::any_of(child_nodes(node), [](const auto* child) { return resists_inversion(*child); });
}

}  // namespace

void Behaviour::hook_decision(const Written& decision, const Point& point, const Probes::Key& key,
                              const Context& context) {
    const auto is_constant = [](const Condition& condition) { return condition.constant.has_value(); };
    if (context.fault.empty() || std::ranges::all_of(point.conditions, is_constant)) return;
    if (hooks_->spares(*decision.whole, key)) return;
    std::vector<std::string> ties;
    std::vector<std::string> shifted;
    for (const syntax::SyntaxNode* condition : decision.conditions) {
        const char* other = shifted_operator(condition->kind);
        const auto* comparison = other != nullptr ? &condition->as<syntax::BinaryExpressionSyntax>() : nullptr;
        ties.push_back(comparison == nullptr
                           ? "1'b0"
                           : fmt::format("(({}) == ({}))", print_code(*comparison->left, context.renames),
                                         print_code(*comparison->right, context.renames)));
        shifted.push_back(comparison == nullptr ? ""
                                                : fmt::format("{} {} {}", design_.text(*comparison->left), other,
                                                              design_.text(*comparison->right)));
    }
    const auto flip = [&] { return hooks_->flip(context, key, point.tree, decision.truths, ties, shifted); };
    if (context.reset_block != nullptr) {
        if (point.conditions.size() == 1) hook_reset(*decision.whole, flip, context);
        return;
    }
    const std::string code = flip();
    if (!hooks_->is_new(*decision.whole, code)) return;
    // A signed zero leaves the width and the sign of any operand as they are.
    const std::string closing = fmt::format(") ^ $signed({}))", code);
    if (decision.is_compound) {
        const auto& assignment = decision.whole->as<syntax::BinaryExpressionSyntax>();
        edits_[assignment.operatorToken].instead = "=";
        edits_.wrap(*assignment.right,
                    fmt::format("((({}) {} (", print_code(*assignment.left, context.renames),
                                assignment.operatorToken.rawText().front()),
                    ")" + closing);
    } else if (point.kind == PointKind::expression) {
        edits_.wrap(*decision.whole, "((", closing);
    } else {
        edits_.wrap(*decision.whole, "((!(!(", "))" + closing);
    }
}

// A fault in the test of an asynchronous reset must act without a clock too. So it goes into a wire, which takes the
// place of the reset's name, in the test and in the event list.
void Behaviour::hook_reset(const syntax::SyntaxNode& test, const std::function<std::string()>& flip,
                           const Context& context) {
    const syntax::SyntaxNode& block = *context.reset_block->getSyntax();
    for (const auto* event : events_in(context.reset_block->getBody().as<ast::TimedStatement>().timing)) {
        const syntax::SyntaxNode* signal = bare(event->expr).syntax;
        if (signal == nullptr || signal->kind != SyntaxKind::IdentifierName) continue;
        const std::string_view name = signal->getFirstToken().valueText();
        const auto use = std::find_if(test.tokens_begin(), test.tokens_end(),
                                      [&](slang::parsing::Token token) { return token.valueText() == name; });
        if (use == test.tokens_end()) continue;
        const std::string code = flip();
        if (!hooks_->is_new(test, code)) return;
        const std::string wire = fmt::format("hilt__reset_fault{}", ++reset_wires_);
        edits_[*use].instead = edits_[signal->getFirstToken()].instead = wire;
        edits_[block].before += fmt::format("wire {} = {} ^ {};", wire, identifier(name), code);
        if (needs_block(block)) edits_.enclose(block);
        return;
    }
}

void Behaviour::hook_assignment(const syntax::SyntaxNode& whole, const std::string& target,
                                const ast::Expression& value, const ast::Type& type, const Context& context) {
    if (!hooks_assignments_) return;
    const syntax::SyntaxNode* written = bare(value).syntax;
    std::optional<Probes::Key> key;
    if (!context.fault.empty() && type.isIntegral() && written != nullptr && written != &whole &&
        is_inside(*written, whole) && !resists_inversion(*written) && !hooks_->has_spared(whole)) {
        key = probes_.key(context, whole, "=");
    }
    const std::string hit = hooks_->inversion(
        context, key, {design_.place(whole), context.region->instance, design_.text(whole), context.enclosing});
    if (!key) return;
    if (context.subroutine != nullptr) subroutines_[context.subroutine].has_probes = true;
    if (hooks_->is_new(whole, hit))
        edits_.wrap(*written, fmt::format("(($bits({}))'(", target),
                    fmt::format(") ^ {{$bits({}){{{}}}}})", target, hit));
}

}  // namespace hilt
