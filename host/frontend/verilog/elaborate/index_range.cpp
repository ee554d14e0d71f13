#include "host/frontend/verilog/elaborate/index_range.hpp"

#include <algorithm>
#include <cmath>

#include <slang/ast/expressions/ConversionExpression.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/expressions/SelectExpressions.h>
#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

/// Exact for every number that can be an index, and never overflows.
struct Interval {
    double low = 0;
    double high = 0;
};

Interval values_of(const ast::Type& type) {
    const double count = std::ldexp(1, static_cast<int>(std::min<slang::bitwidth_t>(type.getBitWidth(), 256)));
    return type.isSigned() ? Interval{-count / 2, (count / 2) - 1} : Interval{0, count - 1};
}

Interval values_of(const Elaboration& design, const ast::Expression& node);

std::optional<Interval> without_overflow(const Elaboration& design, const ast::Expression& node) {
    if (const auto* conversion = node.as_if<ast::ConversionExpression>()) {
        if (conversion->operand().type->isIntegral()) return values_of(design, conversion->operand());
    }
    using enum ast::BinaryOperator;
    const auto* binary = node.as_if<ast::BinaryExpression>();
    if (binary == nullptr || (binary->op != Add && binary->op != Subtract && binary->op != Multiply))
        return std::nullopt;
    const Interval a = values_of(design, binary->left());
    const Interval b = values_of(design, binary->right());
    if (binary->op == Add) return Interval{a.low + b.low, a.high + b.high};
    if (binary->op == Subtract) return Interval{a.low - b.high, a.high - b.low};
    const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return Interval{low, high};
}

Interval values_of(const Elaboration& design, const ast::Expression& node) {
    if (const slang::ConstantValue value = constant_value(design, node); value.isInteger() && !value.hasUnknown())
        return {value.integer().toDouble(), value.integer().toDouble()};
    const Interval all = values_of(*node.type);
    const Interval own = without_overflow(design, node).value_or(all);
    return own.low >= all.low && own.high <= all.high ? own : all;
}

}  // namespace

const ast::Expression* index_of(const ast::Expression& select) {
    const ast::Expression* index = nullptr;
    if (const auto* element = select.as_if<ast::ElementSelectExpression>()) index = &element->selector();
    if (const auto* part = select.as_if<ast::RangeSelectExpression>();
        part != nullptr && part->getSelectionKind() != ast::RangeSelectionKind::Simple) {
        index = &part->left();
    }
    return index != nullptr && index->type->isIntegral() && whole_of(select)->type->hasFixedRange() ? index : nullptr;
}

bool may_overhang(const Elaboration& design, const ast::Expression& select) {
    Interval touched = values_of(design, *index_of(select));
    if (const auto* part = select.as_if<ast::RangeSelectExpression>()) {
        const double more = values_of(design, part->right()).low - 1;
        if (part->getSelectionKind() == ast::RangeSelectionKind::IndexedUp) {
            touched.high += more;
        } else {
            touched.low -= more;
        }
    }
    const slang::ConstantRange range = whole_of(select)->type->getFixedRange();
    return touched.low < range.lower() || touched.high > range.upper();
}

bool may_be_negative(const Elaboration& design, const ast::Expression& expression) {
    return values_of(design, expression).low < 0;
}

}  // namespace hilt
