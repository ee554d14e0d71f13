// What the solver leaves to chance.

#include <algorithm>

#include "host/generate/relations/solver.hpp"

namespace hilt::relations {
namespace {

Value plain_value(const Type& type) {
    if (type.is_collection()) return {Shape::list, {}};
    if (type.kind == Type::Kind::string) return Value(type.symbols.empty() ? std::string() : type.symbols.front());
    if (type.of == nullptr) return Value(Integer());
    Items properties;
    for (const Property& property : type.of->properties) properties.push_back(plain_value(property.type));
    return {Shape::object, std::move(properties)};
}

Integer any_integer(const Type& type, Random& random) {
    const std::size_t width = type.width == 0 ? 8 : type.width;
    const Integer count = Integer(1) << width;
    Integer number;
    for (std::size_t bits = 0; bits < width; bits += 64) number = (number << 64U) + random.word();
    if (random.one_in(4)) number = random.one_in(3) ? count - 1 : Integer(random.below(2));
    number %= count;
    return type.is_signed && number >= count / 2 ? number - count : number;
}

}  // namespace

Value Solver::any_value(const Type& type, const Value& near) {
    if (type.is_truth()) return Value::of_truth(random_.one_in(2));
    if (type.is_number()) return Value(any_integer(type, random_));
    if (!type.symbols.empty()) return Value(random_.pick(type.symbols));
    Value like = near.is_defined() ? near : plain_value(type);
    if (type.of == nullptr) return like;
    Items properties = like.items();
    for (std::size_t i = 0; i < properties.size(); ++i) {
        const Property& property = type.of->properties[i];
        if (property.can_change && footprint_.everywhere.contains(&property))
            properties[i] = any_value(property.type, properties[i]);
    }
    return {Shape::object, std::move(properties)};
}

Value Solver::varied(const Value& value, const Type& type) {
    if (!value.is_defined()) return any_value(type, value);
    if (type.is_truth()) return Value::of_truth(negated(value.truth()));
    if (!value.has_items()) return any_value(type, value);
    Items items = value.items();
    if (type.of != nullptr) {
        const Type& first = type.of->properties.front().type;
        if (!first.is_collection()) return any_value(type, value);
        items.front() = varied(items.front(), first);
        return {Shape::object, std::move(items)};
    }
    const bool is_fixed = type.item->of != nullptr && type.item->of->is_fixed;
    for (std::uint64_t edits = random_.any_scale(items.size() + 1); edits > 0; --edits) {
        const std::uint64_t edit = items.empty() ? 0 : is_fixed ? 3 : random_.below(4);
        if (edit < 2) {
            resize(items, edit == 0 ? items.size() + 1 : items.size() - 1, *type.item);
        } else {
            Value& item = items[random_.below(items.size())];
            item = varied(item, *type.item);
        }
    }
    return {value.shape(), std::move(items)};
}

Value Solver::new_item(const Items& items, std::size_t position, const Type& type) {
    return any_value(type, items.empty() ? Value() : items[std::clamp<std::size_t>(position, 1, items.size()) - 1]);
}

void Solver::resize(Items& items, std::size_t size, const Type& type) {
    while (items.size() > size) items.erase(position(items, random_.below(items.size())));
    // New items often come in runs, which single insertions would seldom make.
    for (std::size_t at = random_.below(items.size() + 1); items.size() < size;) {
        if (random_.one_in(2)) at = random_.below(items.size() + 1);
        items.insert(position(items, at), new_item(items, at, type));
    }
}

Items Solver::shuffled(Items items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random_.below(left)]);
    return items;
}

}  // namespace hilt::relations
