#include "host/generate/relations/solver.hpp"

#include <cmath>

namespace hilt::relations {
namespace {

bool fits(const Value& value, const Type& type) {
    if (type.width == 0) return true;
    const Integer count = Integer(1) << type.width;
    const Integer least = type.is_signed ? -count / 2 : 0;
    return value.is_integer() && value.integer() >= least && value.integer() < least + count;
}

}  // namespace

bool Solver::put(const Expression& expression, const Value& wanted, Unknown unknown) {
    if (!wanted.is_whole()) return false;
    if (equal(unknown.value_of(expression), wanted) == true) return true;
    if (!unknown.is_in(expression)) return false;
    if (expression.type.is_integer() && !wanted.is_integer())
        return put(expression, Value(Integer(std::round(wanted.real()))), unknown);
    if (expression.type.kind == Type::Kind::list && wanted.shape() != Shape::list)
        return put(expression, {Shape::list, shuffled(wanted.items())}, unknown);

    const Op op = expression.op;
    const std::vector<Expression>& operands = expression.operands;
    switch (op) {
        case Op::slot:
            (*unknown.frame)[unknown.slot] = wanted;
            return true;
        case Op::property:
            return put_property(expression, wanted, unknown);
        case Op::call: {
            Frame self{unknown.value_of(operands[0])};
            return put(*expression.definition, wanted, {&self, 0}) && put(operands[0], self[0], unknown);
        }
        case Op::choice: {
            const bool is_first =
                unknown.is_in(operands[0]) ? random_.one_in(2) : unknown.value_of(operands[0]).truth() == true;
            return put(operands[0], Value::of_truth(is_first), unknown) &&
                   put(operands[is_first ? 1 : 2], wanted, unknown);
        }
        case Op::is_undefined:
            return false;
        default:
            if (op <= Op::modulo) return put_arithmetic(expression, wanted, unknown);
            if (op <= Op::at_least) return put_comparison(expression, *wanted.truth(), unknown);
            if (op <= Op::implication) return put_logic(expression, *wanted.truth(), unknown);
            return put_collection(expression, wanted, unknown);
    }
}

void Solver::stir(const Expression& expression, Unknown unknown) {
    const Op op = expression.op;
    if (!unknown.is_in(expression)) return;
    if (op == Op::call) {
        Frame self{unknown.value_of(expression.operands[0])};
        stir(*expression.definition, {&self, 0});
        put(expression.operands[0], self[0], unknown);
    } else if (op == Op::slot || op == Op::property || op == Op::first || op == Op::last || op == Op::get) {
        put(expression, varied(unknown.value_of(expression), expression.type), unknown);
    } else {
        std::vector<const Expression*> open;
        for (const Expression& operand :
             std::span(expression.operands).first(iterates(op) ? 1 : expression.operands.size())) {
            if (unknown.is_in(operand)) open.push_back(&operand);
        }
        if (!open.empty()) {
            stir(*random_.pick(open), unknown);
        } else if (const Value source = unknown.value_of(expression.operands[0]);
                   source.is_defined() && !source.items().empty()) {
            unknown.frame->push_back(random_.pick(source.items()));
            stir(expression.operands[1], unknown);
            unknown.frame->pop_back();
        }
    }
}

std::size_t Solver::side(const Expression& expression, Unknown unknown) {
    if (!unknown.is_in(expression.operands[1])) return 0;
    return unknown.is_in(expression.operands[0]) ? random_.below(2) : 1;
}

bool Solver::put_property(const Expression& expression, const Value& wanted, Unknown unknown) {
    const Expression& owner = expression.operands[0];
    if (!owner.type.of->properties[expression.index].can_change || !fits(wanted, expression.type)) return false;
    const Value object = unknown.value_of(owner);
    Items properties = (object.is_defined() ? object : any_value(owner.type, {})).items();
    properties[expression.index] = wanted;
    return put(owner, {Shape::object, std::move(properties)}, unknown);
}

bool Solver::put_logic(const Expression& expression, bool wanted, Unknown unknown) {
    const Op op = expression.op;
    const auto put_side = [&](std::size_t index, bool truth) {
        const bool is_negated = op == Op::is_false || (op == Op::implication && index == 0);
        return put(expression.operands[index], Value::of_truth(truth != is_negated), unknown);
    };
    if (op == Op::is_false) return put_side(0, wanted);
    const std::size_t first = side(expression, unknown);
    if (op == Op::exclusion)
        return put_side(first, wanted != (unknown.value_of(expression.operands[1 - first]).truth() == true));
    if (wanted == (op == Op::conjunction)) return put_side(0, wanted) && put_side(1, wanted);
    return put_side(first, wanted) || put_side(1 - first, wanted);
}

bool Solver::put_comparison(const Expression& expression, bool wanted, Unknown unknown) {
    const Op op = expression.op;
    const std::size_t open = side(expression, unknown);
    const Expression& operand = expression.operands[open];
    const Value other = unknown.value_of(expression.operands[1 - open]);
    if (!other.is_whole()) return false;
    if (op == Op::equals || op == Op::differs)
        return put(operand, wanted == (op == Op::equals) ? other : varied(other, operand.type), unknown);

    const bool is_strict = (op == Op::less || op == Op::greater) == wanted;
    const bool is_above = ((op == Op::greater || op == Op::at_least) == wanted) == (open == 0);
    const std::uint64_t reach =
        operand.type.width == 0 ? 8 : std::uint64_t{1} << std::min<std::size_t>(operand.type.width, 62);
    const auto beyond = [&](std::uint64_t gap) {
        return put(operand,
                   calculate(is_above ? Op::plus : Op::minus, other, Value(Integer(is_strict ? gap : gap - 1))),
                   unknown);
    };
    return beyond(random_.any_scale(reach)) || beyond(1);
}

bool Solver::put_arithmetic(const Expression& expression, const Value& wanted, Unknown unknown) {
    const std::vector<Expression>& operands = expression.operands;
    if (expression.op == Op::negate) return put(operands[0], calculate(Op::minus, Value(Integer()), wanted), unknown);
    const std::size_t open = side(expression, unknown);
    const Value other = unknown.value_of(operands[1 - open]);
    const auto solve = [&](Op op, const Value& left, const Value& right) {
        return put(operands[open], calculate(op, left, right), unknown);
    };
    switch (expression.op) {
        case Op::plus:
            return solve(Op::minus, wanted, other);
        case Op::minus:
            return open == 0 ? solve(Op::plus, wanted, other) : solve(Op::minus, other, wanted);
        case Op::times:
            return solve(Op::divide, wanted, other);
        case Op::divide:
            return open == 0 ? solve(Op::times, wanted, other) : solve(Op::divide, other, wanted);
        default: {
            if (open == 1) return false;
            const Value whole_part = calculate(Op::minus, unknown.value_of(operands[0]), unknown.value_of(expression));
            return solve(Op::plus, whole_part, wanted) || put(operands[0], wanted, unknown) ||
                   solve(Op::plus, other, wanted);
        }
    }
}

}  // namespace hilt::relations
