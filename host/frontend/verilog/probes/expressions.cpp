// Decisions in expressions. The probes of a nested decision stand under an `if` that repeats its guard, so they run
// exactly when SystemVerilog would evaluate it.

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/probes/behaviour.hpp"
#include "host/frontend/verilog/rewrite/corrections.hpp"

namespace hilt {
namespace {

using enum ast::BinaryOperator;

bool is_bitwise(const ast::Expression& node) {
    if (const auto* unary = node.as_if<ast::UnaryExpression>()) return unary->op == ast::UnaryOperator::BitwiseNot;
    const auto* binary = node.as_if<ast::BinaryExpression>();
    return binary != nullptr &&
           (binary->op == BinaryAnd || binary->op == BinaryOr || binary->op == BinaryXor || binary->op == BinaryXnor);
}

/// In `((a + b) >> 1) & c`, widened by its context, the lowest bit is not what it would be alone.
bool changes_when_widened(const ast::Expression& node) {
    if (node.type->getBitWidth() == own_width(node)) return false;
    const auto* binary = node.as_if<ast::BinaryExpression>();
    if (binary != nullptr && (binary->op == LogicalShiftRight || binary->op == ArithmeticShiftRight ||
                              binary->op == Divide || binary->op == Mod)) {
        return true;
    }
    return std::ranges::any_of(operands_of(node),
                               [](const auto* operand) { return changes_when_widened(bare(*operand)); });
}

/// Whether the node is an operator of a decision's tree.
bool is_logic(const ast::Expression& node) {
    if (is_bitwise(node)) return own_width(node) == 1 && !changes_when_widened(node);
    if (const auto* unary = node.as_if<ast::UnaryExpression>()) return unary->op == ast::UnaryOperator::LogicalNot;
    const auto* binary = node.as_if<ast::BinaryExpression>();
    return binary != nullptr && (binary->op == LogicalAnd || binary->op == LogicalOr ||
                                 binary->op == LogicalImplication || binary->op == LogicalEquivalence);
}

std::uint32_t build_tree(const ast::Expression& node, Tree& tree, std::vector<const ast::Expression*>& leaves) {
    using enum Tree::Op;
    if (!is_logic(node)) {
        leaves.push_back(&node);
        return tree.add({condition, static_cast<std::uint32_t>(leaves.size() - 1)});
    }
    const std::vector<const ast::Expression*> operands = operands_of(node);
    std::uint32_t left = build_tree(bare(*operands[0]), tree, leaves);
    if (operands.size() == 1) return tree.add({negation, left});
    const ast::BinaryOperator op = node.as<ast::BinaryExpression>().op;
    if (op == LogicalImplication || op == BinaryXnor || op == LogicalEquivalence) left = tree.add({negation, left});
    const std::uint32_t right = build_tree(bare(*operands[1]), tree, leaves);
    if (op == LogicalAnd || op == BinaryAnd) return tree.add({conjunction, left, right});
    if (op == LogicalOr || op == BinaryOr || op == LogicalImplication) return tree.add({disjunction, left, right});
    return tree.add({exclusion, left, right});
}

bool is_compound_root(const ast::Expression& node, const Context& context) {
    return context.compound != nullptr && &node == &bare(context.compound->right());
}

/// Where the expression is written, or null if that is outside the construct, as for a `let` or a default argument.
const syntax::SyntaxNode* syntax_of(const ast::Expression& node, const Context& context) {
    const syntax::SyntaxNode* written = node.syntax;
    if (is_compound_root(node, context)) written = context.compound->syntax;
    if (node.kind == ast::ExpressionKind::LValueReference) written = context.compound->left().syntax;
    return written != nullptr && is_inside(*written, *context.construct) ? &without_parentheses(*written) : nullptr;
}

/// One bit: whether the expression is true.
std::string truth_code(const Elaboration& design, const ast::Expression& node, const Context& context) {
    Edits edits = context.renames != nullptr ? *context.renames : Edits();
    Corrections corrections(design, edits);
    corrections.expression(node);
    if (context.compound != nullptr) corrections.expression(context.compound->left());
    const syntax::SyntaxNode& written = *syntax_of(node, context);
    // Verilator can take `!!x` for as wide as `x`.
    if (!is_compound_root(node, context))
        return fmt::format("({}({}))", node.type->isIntegral() ? "|" : "0 != ", print_code(written, &edits));
    const auto& assignment = written.as<syntax::BinaryExpressionSyntax>();
    return fmt::format("(|(({}) {} ({})))", print_code(*assignment.left, &edits),
                       assignment.operatorToken.rawText().front(), print_code(*assignment.right, &edits));
}

bool is_printable(const ast::Expression& node, const Context& context) {
    if (syntax_of(node, context) == nullptr) return false;
    return !is_logic(node) || std::ranges::all_of(operands_of(node), [&](const ast::Expression* operand) {
        return is_printable(bare(*operand), context);
    });
}

/// An assignment, an increment or an output argument in the expression. Null if there is none.
const ast::Expression* write_in(const ast::Expression& node) {
    if (target_of(node) != nullptr) return &node;
    for (const ast::Expression* operand : operands_of(node)) {
        if (const ast::Expression* write = write_in(*operand)) return write;
    }
    return nullptr;
}

/// Yosys would make the write whether or not its operand is evaluated.
void refuse_guarded_write(const Elaboration& design, const ast::Expression& node) {
    const auto* binary = node.as_if<ast::BinaryExpression>();
    if (node.kind != ast::ExpressionKind::ConditionalOp &&
        (binary == nullptr || !ast::OpInfo::isShortCircuit(binary->op)))
        return;
    const std::vector<const ast::Expression*> operands = operands_of(node);
    for (const ast::Expression* operand : operands | std::views::drop(1)) {
        if (const ast::Expression* write = write_in(*operand)) {
            throw design.error("conditional-write"_name, write->sourceRange.start(),
                               "hilt cannot synthesise a write in an operand that is not always evaluated",
                               "make it a statement of its own, under an 'if'");
        }
    }
}

std::string guarded(const std::string& guard, bool value, const std::string& code) {
    return code.empty() ? code : fmt::format("if ({}({})) begin {} end ", value ? "" : "!", guard, code);
}

}  // namespace

Probes::Added Behaviour::add(const Context& context, const syntax::SyntaxNode& node, Point point,
                             const std::string& bits) {
    Probes::Added added = probes_.add(context, node, std::move(point), bits);
    if (context.subroutine != nullptr) {
        subroutines_[context.subroutine].points.push_back(added.id);
        subroutines_[context.subroutine].has_probes = true;
    }
    return added;
}

std::string Behaviour::root(const ast::Expression& expression, Context context) {
    // The outermost assignment or call may have effects, since it comes after all that is evaluated again.
    const ast::Expression* value = &bare(expression);
    std::vector<const ast::Expression*> pure;
    if (const auto* assignment = value->as_if<ast::AssignmentExpression>()) {
        if (assignment->isCompound()) context.compound = assignment;
        if (context.construct->kind != syntax::SyntaxKind::ContinuousAssign) pure.push_back(&assignment->left());
        value = &bare(assignment->right());
    }
    if (value->kind == ast::ExpressionKind::UnaryOp && target_of(*value) != nullptr) value = target_of(*value);

    if (value->type->isVoid() && value->kind == ast::ExpressionKind::Conversion) value = operands_of(*value).front();
    const auto* outermost = value->as_if<ast::CallExpression>();
    const bool acts = outermost != nullptr && !outermost->isSystemCall() && has_side_effects(*outermost);
    std::vector<const ast::Expression*> again = pure;
    for (const ast::Expression* part : acts ? operands_of(*outermost) : std::vector{value})
        again.push_back(acts ? &connected_end(*part) : part);
    if (std::ranges::any_of(again, [](const ast::Expression* part) { return has_side_effects(*part); })) {
        skip(expression, context, "it has side effects, which a probe would repeat");
        return {};
    }

    std::string code = acts ? call(*outermost, context, true) : this->expression(*value, context);
    for (const ast::Expression* part : pure) code += this->expression(*part, context);
    if (const auto* assignment = bare(expression).as_if<ast::AssignmentExpression>();
        assignment != nullptr && assignment->syntax != nullptr && assignment->left().syntax != nullptr) {
        if (assignment->isCompound() || acts) context.fault.clear();
        hook_assignment(*assignment->syntax, print_code(*assignment->left().syntax, context.renames),
                        assignment->right(), *assignment->left().type, context);
    }
    return code;
}

std::string Behaviour::expression(const ast::Expression& node, const Context& context) {
    const ast::Expression& own = bare(node);
    if (is_logic(own)) return decision(own, PointKind::expression, context).value_or(Probes::Added{}).code;
    if (const auto* conditional = own.as_if<ast::ConditionalExpression>()) return choice(*conditional, context);
    if (const auto* invocation = own.as_if<ast::CallExpression>();
        invocation != nullptr && !invocation->isSystemCall()) {
        return call(*invocation, context, false);
    }
    if (is_bitwise(own)) {
        const syntax::SyntaxNode* written = syntax_of(own, context);
        if (!constant_value(design_, own)) {
            probes_.skip(context, written != nullptr ? *written : *context.construct, "bitwise logic on vectors");
        }
        return vector_logic(own, context);
    }
    std::string code;
    for (const ast::Expression* operand : operands_of(own)) code += expression(*operand, context);
    return code;
}

std::string Behaviour::vector_logic(const ast::Expression& node, const Context& context) {
    if (!is_bitwise(node) || is_logic(node)) return expression(node, context);
    std::string code;
    for (const ast::Expression* operand : operands_of(node)) code += vector_logic(bare(*operand), context);
    return code;
}

std::string Behaviour::choice(const ast::ConditionalExpression& node, const Context& context) {
    const ast::Expression& select = bare(*node.conditions.front().expr);
    if (node.conditions.size() != 1 || node.conditions.front().pattern != nullptr || !is_printable(select, context)) {
        skip(node, context, "it matches patterns, or comes from a let or a default argument");
        return {};
    }
    Probes::Added added = decision(select, PointKind::conditional_operator, context).value_or(Probes::Added{});
    for (const bool outcome : {true, false}) {
        const std::string arm = expression(outcome ? node.left() : node.right(), context.under({added.id, outcome}));
        added.code += guarded(truth_code(design_, select, context), outcome, arm);
    }
    return added.code;
}

std::optional<Probes::Added> Behaviour::decision(const ast::Expression& node, PointKind kind, const Context& context) {
    if (!is_printable(node, context)) {
        skip(node, context, "it comes from a let or a default argument");
        return std::nullopt;
    }
    const syntax::SyntaxNode& written = *syntax_of(node, context);
    Point point{.kind = kind, .text = design_.text(written)};
    std::vector<const ast::Expression*> leaves;
    build_tree(node, point.tree, leaves);
    std::string bits = truth_code(design_, node, context);
    Written hooked{&written, is_compound_root(node, context)};
    for (const ast::Expression* leaf : leaves) {
        const syntax::SyntaxNode& own = *syntax_of(*leaf, context);
        const bool is_target = leaf->kind == ast::ExpressionKind::LValueReference;
        point.conditions.push_back(
            {design_.text(own), design_.place(own), is_target ? std::nullopt : constant_truth(design_, *leaf)});
        hooked.conditions.push_back(&own);
        bits.insert(0, hooked.truths.emplace_back(truth_code(design_, *leaf, context)) + ", ");
    }
    Probes::Added added = add(context, written, point, bits);
    origins_.try_emplace(added.id, PointOrigin{.decision = &node});
    Context inner = context;
    if (std::exchange(inner.reset_block, nullptr) != nullptr) inner.fault.clear();
    added.code += inside_conditions(node, inner);
    // Widened by its context, `~a` has upper bits that the tree says nothing of.
    const auto is_inversion = [](slang::parsing::Token token) {
        return token.rawText().find('~') != std::string_view::npos;
    };
    if (is_bitwise(node) && is_logic(node) && node.type->getBitWidth() > 1 &&
        std::any_of(written.tokens_begin(), written.tokens_end(), is_inversion))
        return added;
    hook_decision(hooked, point, probes_.key(context, written, bits), context);
    return added;
}

std::string Behaviour::inside_conditions(const ast::Expression& node, const Context& context) {
    if (!is_logic(node)) return expression(node, context);
    const std::vector<const ast::Expression*> operands = operands_of(node);
    const ast::Expression& left = bare(*operands[0]);
    std::string code = inside_conditions(left, context);
    if (operands.size() == 1) return code;
    const std::string right = inside_conditions(bare(*operands[1]), context);
    const ast::BinaryOperator op = node.as<ast::BinaryExpression>().op;
    if (right.empty() || !ast::OpInfo::isShortCircuit(op)) return code + right;
    return code + guarded(truth_code(design_, left, context), op != LogicalOr, right);
}

void Behaviour::skip(const ast::Expression& expression, const Context& context, const std::string& reason) {
    // Only the outermost logic is listed, but every call below it is one that no probe sees.
    std::vector<std::pair<const ast::Expression*, bool>> pending{{&bare(expression), false}};
    while (!pending.empty()) {
        auto [node, listed] = pending.back();
        pending.pop_back();
        refuse_guarded_write(design_, *node);
        if (!listed && (is_logic(*node) || is_bitwise(*node) || node->kind == ast::ExpressionKind::ConditionalOp)) {
            const syntax::SyntaxNode* written = syntax_of(*node, context);
            probes_.skip(context, written != nullptr ? *written : *context.construct, reason);
            listed = true;
        }
        if (const auto* invocation = node->as_if<ast::CallExpression>()) unwatched_call(*invocation, context, reason);
        for (const ast::Expression* operand : operands_of(*node)) pending.emplace_back(&bare(*operand), listed);
    }
}

}  // namespace hilt
