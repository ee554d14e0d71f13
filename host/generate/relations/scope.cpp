#include "host/generate/relations/scope.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/generate/relations/parser.hpp"
#include "host/generate/relations/typing.hpp"
#include "host/model/text/names.hpp"

namespace hilt::relations {

std::string hint_among(const std::string& name, const std::vector<std::string>& names) {
    const auto listed = std::span(names).first(std::min<std::size_t>(names.size(), 20));
    return did_you_mean(name, names,
                        names.empty() ? "define it" : fmt::format("choose from {}", fmt::join(listed, ", ")));
}

Expression Scope::checked(Expression expression) {
    switch (expression.op) {
        case Op::literal:
            return expression;
        case Op::slot:
            return slot(expression.index, expression);
        case Op::name:
            return named(expression);
        case Op::property:
            return property(std::move(expression));
        case Op::method:
            return method(std::move(expression));
        case Op::arrow:
            return arrow(std::move(expression));
        case Op::call:
            if (expression.operands.size() != 1 || expression.operands[0].op != Op::slot) {
                throw input_error(
                    "arity"_name, expression.place, "only a relation can give a feature arguments",
                    fmt::format("to use an earlier feature of this class, write {} alone", expression.name));
            }
            return *member(checked(expression.operands[0]), expression);
        default:
            break;
    }
    std::vector<Expression> operands = std::move(expression.operands);
    for (Expression& operand : operands) operand = checked(std::move(operand));
    expression = with_operands(std::move(expression), std::move(operands));
    type_operator(expression);
    return expression;
}

Expression Scope::slot(std::size_t index, const Expression& at) const {
    return {.op = Op::slot,
            .place = at.place,
            .name = at.name,
            .type = slots_[index].type,
            .index = index,
            .reads = slot_bit(index)};
}

std::optional<Expression> Scope::member(const Expression& object, const Expression& name) const {
    const Class* of = object.type.of;
    if (of == nullptr) return std::nullopt;
    Expression found{Op::property, name.place, name.name};
    const auto property = std::ranges::find(of->properties, name.name, &Property::name);
    if (property != of->properties.end() && name.op != Op::call) {
        found.index = static_cast<std::size_t>(property - of->properties.begin());
        found.type = property->type;
        return with_operands(std::move(found), {object});
    }
    for (const Feature& feature : features_) {
        if (feature.of != of || feature.name.name != name.name) continue;
        found.op = Op::call;
        found.definition = &*feature.definition;
        found.type = feature.definition->type;
        return with_operands(std::move(found), {object});
    }
    return std::nullopt;
}

std::vector<std::string> Scope::members(const Type& type) const {
    std::vector<std::string> names;
    if (type.of == nullptr) return names;
    for (const Property& property : type.of->properties) names.push_back(property.name);
    for (const Feature& feature : features_) {
        if (feature.of == type.of) names.push_back(feature.name.name);
    }
    return names;
}

Expression Scope::named(const Expression& name) const {
    std::vector<std::string> names;
    for (std::size_t index = slots_.size(); index-- > 0;) {
        const Binding& binding = slots_[index];
        if (binding.name == name.name) return slot(index, name);
        if (!binding.name.empty()) names.push_back(binding.name);
    }
    bool has_properties = false;
    for (std::size_t index = slots_.size(); index-- > 0;) {
        if (!slots_[index].is_implicit) continue;
        if (std::optional<Expression> found = member(slot(index, name), name)) return *found;
        std::ranges::copy(members(slots_[index].type), std::back_inserter(names));
        has_properties = true;
    }
    if (has_properties)
        throw input_error("no-property"_name, name.place, fmt::format("there is no property '{}' here", name.name),
                          hint_among(name.name, names));
    throw input_error("no-variable"_name, name.place, fmt::format("'{}' is not a variable of this relation", name.name),
                      did_you_mean(name.name, names, "a feature needs arguments, and a symbol needs quotes"));
}

Expression Scope::property(Expression expression) {
    Expression object = checked(std::move(expression.operands[0]));
    const bool collects = object.type.is_collection();
    const Type type = collects ? *object.type.item : object.type;
    if (collects) slots_.push_back({"", type});
    const std::optional<Expression> found = member(collects ? slot(slots_.size() - 1, expression) : object, expression);
    if (!found) {
        throw input_error("no-property"_name, expression.place,
                          fmt::format("{} has no property '{}'", to_text(type), expression.name),
                          type.of == nullptr ? "write an operation with an arrow, as in ->size()"
                                             : hint_among(expression.name, members(type)));
    }
    if (!collects) return *found;
    slots_.pop_back();
    Expression each = with_operands({Op::collect, expression.place, expression.name}, {std::move(object), *found});
    each.index = slots_.size();
    each.reads &= ~slot_bit(each.index);
    type_operation(each);
    return found->type.is_collection() ? applied(Op::flatten, std::move(each)) : each;
}

Expression Scope::method(Expression expression) {
    const std::string& name = expression.name;
    const bool asks_defined = name == "oclIsUndefined" || name == "oclIsInvalid";
    if (!asks_defined && name != "oclAsType" && name != "oclIsKindOf" && name != "oclIsTypeOf")
        return arrow(std::move(expression));
    if (expression.operands.size() != (asks_defined ? 1 : 2) ||
        (!asks_defined && expression.operands[1].op != Op::name)) {
        throw input_error("arity"_name, expression.place,
                          fmt::format("'{}' takes {}", name, asks_defined ? "no argument" : "a class"),
                          fmt::format("write {}({})", name, asks_defined ? "" : "CLASS"));
    }
    Expression object = checked(std::move(expression.operands[0]));
    if (asks_defined) {
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            if (!slots_[index].is_response || (object.reads & slot_bit(index)) == 0) continue;
            throw input_error(
                "unsupported"_name, expression.place, fmt::format("'{}' cannot be asked of an output", name),
                "an unknown bit must not make a relation hold; to test for an empty list, use ->isEmpty()");
        }
        return with_operands({Op::is_undefined, expression.place, name}, {std::move(object)});
    }
    require(object, object.type.of != nullptr, "an object", name);
    const bool is_of_class = object.type.of->name == expression.operands[1].name;
    if (name != "oclAsType") return {.place = expression.place, .name = name, .value = Value::of_truth(is_of_class)};
    require(object, is_of_class, expression.operands[1].name, name);
    return object;
}

Expression Scope::arrow(Expression expression) {
    expression.operands[0] = checked(std::move(expression.operands[0]));
    expression.op = operation_of(expression);
    std::vector<Expression> operands = std::move(expression.operands);
    expression.index = slots_.size();
    if (slots_.size() + 1 >= std::numeric_limits<Slots>::digits)
        throw input_error("too-deep"_name, expression.place, "too many iterations are nested here",
                          "move the inner ones to a feature");
    bool of_response = false;
    for (std::size_t index = 0; index < slots_.size(); ++index)
        of_response = of_response || (slots_[index].is_response && (operands[0].reads & slot_bit(index)) != 0);
    if (iterates(expression.op))
        slots_.push_back({expression.iterator, *operands[0].type.item, expression.iterator.empty(), of_response});
    for (std::size_t i = 1; i < operands.size(); ++i) operands[i] = checked(std::move(operands[i]));
    slots_.resize(expression.index);
    expression = with_operands(std::move(expression), std::move(operands));
    expression.reads &= ~slot_bit(expression.index);
    type_operation(expression);
    const bool flattens = expression.name == "collect" && expression.type.item->is_collection();
    return flattens ? applied(Op::flatten, std::move(expression)) : expression;
}

}  // namespace hilt::relations
