// The collection operations that do not iterate. Positions count from 0.

#include <algorithm>
#include <set>

#include "host/generate/relations/evaluate.hpp"

namespace hilt::relations {
namespace {

Truth includes(const Value& collection, const Value& wanted) {
    const Items& items = collection.items();
    if (collection.shape() != Shape::list && !wanted.has_items() && wanted.is_defined())
        return std::ranges::binary_search(items, wanted, std::less<>());
    Truth found = false;
    for (const Value& item : items) found = either(found, equal(item, wanted));
    return found;
}

bool flatten(const Value& value, Items& into) {
    if (!value.is_defined()) return false;
    if (value.has_items() && value.shape() != Shape::object)
        return std::ranges::all_of(value.items(), [&](const Value& item) { return flatten(item, into); });
    into.push_back(value);
    return true;
}

/// Operations that compare or add up items, all of which are defined.
Value by_value(Op op, const Items& operands) {
    const Value& source = operands[0];
    Items items = source.items();
    switch (op) {
        case Op::sum: {
            Value sum(Integer{});
            for (const Value& item : items) sum = calculate(Op::plus, sum, item);
            return sum;
        }
        case Op::min:
        case Op::max:
            if (items.empty()) return {};
            return op == Op::min ? std::ranges::min(items, std::less<>()) : std::ranges::max(items, std::less<>());
        case Op::count:
            return Value(Integer(std::ranges::count(items, operands[1])));
        case Op::index_of: {
            const auto found = std::ranges::find(items, operands[1]);
            return Value(Integer(found == items.end() ? -1 : found - items.begin()));
        }
        case Op::product:
            items.clear();
            for (const Value& left : source.items()) {
                for (const Value& right : operands[1].items()) items.emplace_back(Shape::list, Items{left, right});
            }
            return {Shape::set, std::move(items)};
        case Op::distinct: {
            std::set<Value> seen;
            std::erase_if(items, [&](const Value& item) { return !seen.insert(item).second; });
            break;
        }
        case Op::excluding:
            std::erase(items, operands[1]);
            break;
        case Op::excluding_all:
            std::erase_if(items, [&](const Value& item) { return includes(operands[1], item) == true; });
            break;
        default:
            std::ranges::replace(items, operands[1], operands[2]);
    }
    return {source.shape(), std::move(items)};
}

Value by_position(Op op, const Items& operands) {
    Items items = operands[0].items();
    const auto index = operands[1].index_below(items.size() + (op == Op::insert || op == Op::sub_list ? 1 : 0));
    if (!index) return {};
    const auto at = items.begin() + static_cast<std::ptrdiff_t>(*index);
    if (op == Op::get) return *at;
    if (op == Op::sub_list) {
        const auto end = operands[2].index_below(items.size() + 1);
        if (!end || *end < *index) return {};
        return {Shape::list, Items(at, items.begin() + static_cast<std::ptrdiff_t>(*end))};
    }
    if (op == Op::insert) items.insert(at, operands[2]);
    if (op == Op::remove) items.erase(at);
    if (op == Op::replace) *at = operands[2];
    return {operands[0].shape(), std::move(items)};
}

}  // namespace

Value operate(Op op, const Items& operands) {
    if (!std::ranges::all_of(operands, &Value::is_defined)) return {};
    const Value& source = operands[0];
    const Items& items = source.items();
    switch (op) {
        case Op::size:
            return Value(Integer(items.size()));
        case Op::is_empty:
        case Op::not_empty:
            return Value::of_truth(items.empty() == (op == Op::is_empty));
        case Op::first:
        case Op::last:
            return items.empty() ? Value() : op == Op::first ? items.front() : items.back();
        case Op::includes:
            return Value::of_truth(includes(source, operands[1]));
        case Op::excludes:
            return Value::of_truth(negated(includes(source, operands[1])));
        case Op::includes_all:
        case Op::excludes_all: {
            Truth all = true;
            for (const Value& item : operands[1].items())
                all = both(all, op == Op::includes_all ? includes(source, item) : negated(includes(source, item)));
            return Value::of_truth(all);
        }
        case Op::as_set:
            return {Shape::set, items};
        case Op::as_bag:
            return {Shape::bag, items};
        case Op::as_list:
            return {Shape::list, items};
        case Op::reverse:
            return {Shape::list, Items(items.rbegin(), items.rend())};
        case Op::flatten: {
            Items flat;
            return flatten(source, flat) ? Value(Shape::list, std::move(flat)) : Value();
        }
        case Op::add:
        case Op::add_all:
        case Op::prepend: {
            Items longer = items;
            const Items more = op == Op::add_all ? operands[1].items() : Items{operands[1]};
            longer.insert(op == Op::prepend ? longer.begin() : longer.end(), more.begin(), more.end());
            return {source.shape(), std::move(longer)};
        }
        case Op::get:
        case Op::sub_list:
        case Op::insert:
        case Op::remove:
        case Op::replace:
            return by_position(op, operands);
        default:
            return std::ranges::all_of(operands, &Value::is_whole) ? by_value(op, operands) : Value();
    }
}

}  // namespace hilt::relations
