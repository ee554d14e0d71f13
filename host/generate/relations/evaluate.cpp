#include "host/generate/relations/evaluate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hilt::relations {
namespace {

Truth logic(const Expression& expression, Frame& frame) {
    const Truth left = evaluate(expression.operands[0], frame).truth();
    const auto right = [&] { return evaluate(expression.operands[1], frame).truth(); };
    switch (expression.op) {
        case Op::conjunction:
            return left == false ? left : both(left, right());
        case Op::disjunction:
            return left == true ? left : either(left, right());
        case Op::implication:
            return left == false ? Truth(true) : either(negated(left), right());
        case Op::exclusion:
            return negated(equal(Value::of_truth(left), Value::of_truth(right())));
        default:
            return negated(left);
    }
}

Truth comparison(Op op, const Value& left, const Value& right) {
    if (op == Op::equals) return equal(left, right);
    if (op == Op::differs) return negated(equal(left, right));
    if (!left.is_defined() || !right.is_defined()) return std::nullopt;
    const int order = compare(left, right);
    if (order == 0) return op == Op::at_most || op == Op::at_least;
    return (order < 0) == (op == Op::less || op == Op::at_most);
}

Value iterate(const Expression& expression, Frame& frame) {
    const Value source = evaluate(expression.operands[0], frame);
    if (!source.is_defined()) return {};
    const Items& items = source.items();
    Items results;
    results.reserve(items.size());
    for (const Value& item : items) results.push_back(evaluate_for(expression, item, frame));
    const Op op = expression.op;
    if (op == Op::collect) return {Shape::list, std::move(results)};
    if (op == Op::for_all || op == Op::exists) {
        Truth all = op == Op::for_all;
        for (const Value& result : results)
            all = op == Op::for_all ? both(all, result.truth()) : either(all, result.truth());
        return Value::of_truth(all);
    }
    if (!std::ranges::all_of(results, &Value::is_whole)) return {};
    if (op == Op::is_unique) return Value::of_truth(Value(Shape::set, results).items().size() == items.size());
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    if (op == Op::sorted_by) {
        std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return results[a] < results[b]; });
    } else {
        std::erase_if(order, [&](std::size_t i) { return results[i].truth() == (op == Op::reject); });
    }
    if (op == Op::one) return Value::of_truth(order.size() == 1);
    if (op == Op::any) return order.empty() ? Value() : items[order.front()];
    Items kept;
    for (const std::size_t i : order) kept.push_back(items[i]);
    return {op == Op::sorted_by ? Shape::list : source.shape(), std::move(kept)};
}

template <typename Number>
Number calculated(Op op, const Number& left, const Number& right) {
    if (op == Op::plus) return left + right;
    if (op == Op::minus) return left - right;
    return op == Op::times ? left * right : left / right;
}

}  // namespace

Value calculate(Op op, const Value& left, const Value& right) {
    if (!left.is_defined() || !right.is_defined()) return {};
    if (!left.is_integer() || !right.is_integer()) {
        return Value::of_real(op == Op::modulo ? std::fmod(left.real(), right.real())
                                               : calculated(op, left.real(), right.real()));
    }
    if ((op == Op::divide || op == Op::modulo) && right.integer().is_zero()) return {};
    return Value(op == Op::modulo ? left.integer() % right.integer() : calculated(op, left.integer(), right.integer()));
}

Value evaluate_for(const Expression& iteration, const Value& item, Frame& frame) {
    frame.push_back(item);
    Value result = evaluate(iteration.operands[1], frame);
    frame.pop_back();
    return result;
}

Value evaluate(const Expression& expression, Frame& frame) {
    const Op op = expression.op;
    if (op == Op::literal) return expression.value;
    if (op == Op::slot) return frame[expression.index];
    if (op >= Op::is_false && op <= Op::implication) return Value::of_truth(logic(expression, frame));
    if (iterates(op)) return iterate(expression, frame);

    const Value first = evaluate(expression.operands[0], frame);
    if (op == Op::is_undefined) return Value::of_truth(!first.is_defined());
    if (!first.is_defined()) return {};
    if (op == Op::property) return first.items()[expression.index];
    if (op == Op::choice) return evaluate(expression.operands[*first.truth() ? 1 : 2], frame);
    if (op == Op::negate) return calculate(Op::minus, Value(Integer()), first);
    Items operands{first};
    if (op == Op::call) return evaluate(*expression.definition, operands);
    for (std::size_t i = 1; i < expression.operands.size(); ++i)
        operands.push_back(evaluate(expression.operands[i], frame));
    if (op <= Op::modulo) return calculate(op, first, operands[1]);
    if (op <= Op::at_least) return Value::of_truth(comparison(op, first, operands[1]));
    return operate(op, operands);
}

std::string to_text(const Value& value, const Type& type) {
    if (!value.is_defined()) return "undefined";
    if (value.is_text()) return "'" + value.text() + "'";
    if (type.kind == Type::Kind::boolean) return *value.truth() ? "true" : "false";
    if (value.is_integer()) return value.integer().str();
    if (!value.has_items()) return fmt::format("{}", value.real());
    std::vector<std::string> parts;
    for (const Value& item : value.items()) {
        const Property* property = type.of == nullptr ? nullptr : &type.of->properties[parts.size()];
        parts.push_back(property == nullptr ? to_text(item, *type.item)
                                            : property->name + "=" + to_text(item, property->type));
    }
    if (value.shape() == Shape::list) return fmt::format("[{}]", fmt::join(parts, ", "));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace hilt::relations
