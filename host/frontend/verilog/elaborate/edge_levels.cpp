#include "host/frontend/verilog/elaborate/edge_levels.hpp"

#include <algorithm>

#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// The operand of a `!`, or of a `~` that acts on one bit. Null for any other expression.
const ast::Expression* negated_in(const ast::Expression& expression) {
    const auto* unary = expression.as_if<ast::UnaryExpression>();
    const bool negates =
        unary != nullptr && (unary->op == ast::UnaryOperator::LogicalNot ||
                             (unary->op == ast::UnaryOperator::BitwiseNot && expression.type->getBitWidth() == 1));
    return negates ? &bare(unary->operand()) : nullptr;
}

/// What is continuously assigned to a name of one bit, beside its declaration. Null for any other expression.
const ast::Expression* value_of_wire(const ast::Expression& expression) {
    const auto* name = expression.as_if<ast::NamedValueExpression>();
    if (name == nullptr || name->type->getBitWidth() != 1) return nullptr;
    const ast::Expression* value = name->symbol.kind == ast::SymbolKind::Net ? name->symbol.getInitializer() : nullptr;
    for (const auto& member : name->symbol.getParentScope()->membersOfType<ast::ContinuousAssignSymbol>()) {
        const auto* assignment = member.getAssignment().as_if<ast::AssignmentExpression>();
        if (assignment == nullptr || !assignment->left().isEquivalentTo(*name)) continue;
        if (value != nullptr) return nullptr;
        value = &assignment->right();
    }
    return value != nullptr && bare(*value).type->getBitWidth() == 1 ? value : nullptr;
}

void add_implied(const EdgeLevel& part, EdgeLevels& levels) {
    using enum ast::BinaryOperator;
    const auto* binary = part.signal->as_if<ast::BinaryExpression>();
    if (part.signal->type->getBitWidth() != 1) return;
    if (const ast::Expression* operand = negated_in(*part.signal)) {
        add_implied({part.written, operand, !part.level}, levels);
    } else if (binary == nullptr) {
        levels.push_back(part);
    } else if (part.level ? binary->op == LogicalAnd || binary->op == BinaryAnd
                          : binary->op == LogicalOr || binary->op == BinaryOr) {
        add_implied({part.written, &bare(binary->left()), part.level}, levels);
        add_implied({part.written, &bare(binary->right()), part.level}, levels);
    }
}

void collect_edges(const ast::Expression& expression, const EdgeLevels& edges, bool follows_wires, EdgeLevels& found) {
    for (const EdgeLevel& edge : edges) {
        if (!edge.signal->isEquivalentTo(expression)) continue;
        if (std::ranges::count(found, edge.written, &EdgeLevel::written) == 0) found.push_back(edge);
        return;
    }
    if (const ast::Expression* value = follows_wires ? value_of_wire(expression) : nullptr)
        collect_edges(*value, edges, false, found);
    for (const ast::Expression* operand : operands_of(expression)) collect_edges(*operand, edges, follows_wires, found);
}

class LevelEvaluator {
public:
    LevelEvaluator(const Elaboration& design, const EdgeLevels& levels, bool follows_wires)
        : design_(design), levels_(levels), follows_wires_(follows_wires) {}

    [[nodiscard]] std::optional<bool> truth(const ast::Expression& expression) const {
        const ast::Expression& own = bare(expression);
        for (const EdgeLevel& known : levels_) {
            if (known.signal->isEquivalentTo(own)) return known.level;
        }
        if (const std::optional<bool> constant = constant_truth(design_, own)) return constant;
        if (const ast::Expression* value = follows_wires_ ? value_of_wire(own) : nullptr)
            return LevelEvaluator(design_, levels_, false).truth(*value);
        if (const ast::Expression* operand = negated_in(own)) {
            const std::optional<bool> inner = truth(*operand);
            return inner ? std::optional(!*inner) : std::nullopt;
        }
        const auto* binary = own.as_if<ast::BinaryExpression>();
        return binary != nullptr && own.type->getBitWidth() == 1 ? of_binary(*binary) : std::nullopt;
    }

private:
    [[nodiscard]] std::optional<bool> of_binary(const ast::BinaryExpression& binary) const {
        using enum ast::BinaryOperator;
        const ast::BinaryOperator op = binary.op;
        if (op == Equality || op == CaseEquality || op == Inequality || op == CaseInequality) {
            const std::optional<bool> left = bit(binary.left());
            const std::optional<bool> right = bit(binary.right());
            return left && right ? std::optional((left == right) == (op == Equality || op == CaseEquality))
                                 : std::nullopt;
        }
        const bool is_or = op == LogicalOr || op == BinaryOr;
        if (!is_or && op != LogicalAnd && op != BinaryAnd) return std::nullopt;
        const std::optional<bool> left = truth(binary.left());
        const std::optional<bool> right = truth(binary.right());
        if (left == is_or || right == is_or) return is_or;
        return left && right ? left : std::nullopt;
    }

    /// Nothing unless it is 0 or 1.
    [[nodiscard]] std::optional<bool> bit(const ast::Expression& operand) const {
        const slang::ConstantValue value = constant_value(design_, operand);
        if (value.isInteger() && value.integer().getActiveBits() <= 1) return constant_truth(design_, operand);
        return bare(operand).type->getBitWidth() == 1 ? truth(operand) : std::nullopt;
    }

    const Elaboration& design_;
    const EdgeLevels& levels_;
    bool follows_wires_;
};

}  // namespace

EdgeLevels edges_of(const ast::ProceduralBlockSymbol& block) {
    EdgeLevels edges;
    const auto* timed = block.getBody().as_if<ast::TimedStatement>();
    if (timed == nullptr) return edges;
    for (const ast::SignalEventControl* event : events_in(timed->timing)) {
        if (event->edge == ast::EdgeKind::None) continue;
        EdgeLevel edge{nodes_in<syntax::SignalEventExpressionSyntax>(*event->syntax).front(), &bare(event->expr),
                       event->edge == ast::EdgeKind::PosEdge};
        for (; negated_in(*edge.signal) != nullptr; edge.level = !edge.level) edge.signal = negated_in(*edge.signal);
        edges.push_back(edge);
    }
    return edges;
}

EdgeLevels with_implied(const EdgeLevels& edges) {
    EdgeLevels levels = edges;
    for (const EdgeLevel& edge : edges) {
        if (const ast::Expression* value = value_of_wire(*edge.signal))
            add_implied({edge.written, &bare(*value), edge.level}, levels);
    }
    return levels;
}

void find_edges(const ast::Expression& expression, const EdgeLevels& edges, EdgeLevels& found) {
    collect_edges(expression, edges, true, found);
}

std::optional<bool> truth_with(const Elaboration& design, const ast::Expression& test, const EdgeLevels& levels) {
    return LevelEvaluator(design, with_implied(levels), true).truth(test);
}

}  // namespace hilt
