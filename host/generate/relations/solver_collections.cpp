// The inverses of the collection operations.

#include <algorithm>

#include "host/generate/relations/solver.hpp"

namespace hilt::relations {
namespace {

/// Where one list must grow or shrink to become another: before what they have in common at their ends.
std::size_t seam(const Items& from, const Items& to) {
    const std::size_t shorter = std::min(from.size(), to.size());
    if (std::equal(from.begin(), from.begin() + static_cast<std::ptrdiff_t>(shorter), to.begin())) return shorter;
    std::size_t common = 0;
    while (common < shorter && from[from.size() - 1 - common] == to[to.size() - 1 - common]) ++common;
    return shorter - common;
}

bool has(const Items& items, const Value& item) {
    return std::ranges::find(items, item) != items.end();
}

bool has_fixed_items(const Expression& expression) {
    const Class* of = expression.operands[0].type.item->of;
    return of != nullptr && of->is_fixed;
}

Items arguments_of(const Expression& expression, Unknown unknown) {
    const Value argument = unknown.value_of(expression.operands[1]);
    const bool is_many =
        expression.op == Op::includes_all || expression.op == Op::excludes_all || expression.op == Op::add_all;
    return is_many && argument.is_defined() ? argument.items() : Items{argument};
}

Value collection_for(const Expression& expression, Items items) {
    const Type::Kind kind = expression.type.kind;
    return {kind == Type::Kind::set   ? Shape::set
            : kind == Type::Kind::bag ? Shape::bag
                                      : Shape::list,
            std::move(items)};
}

}  // namespace

bool Solver::put_collection(const Expression& expression, const Value& wanted, Unknown unknown) {
    const Expression& source = expression.operands[0];
    if (!unknown.is_in(source)) return put_argument(expression, wanted, unknown);
    const Value now = unknown.value_of(source);
    Items items = now.is_defined() ? now.items() : Items();
    const bool is_edit = expression.type.is_collection() && expression.op != Op::first && expression.op != Op::last &&
                         expression.op != Op::get;
    const bool is_undone = is_edit ? undo_edit(expression, wanted.items(), items, unknown)
                                   : undo_query(expression, wanted, items, unknown);
    return is_undone && put(source, collection_for(source, std::move(items)), unknown);
}

bool Solver::put_argument(const Expression& expression, const Value& wanted, Unknown unknown) {
    const Op op = expression.op;
    const Value source = unknown.value_of(expression.operands[0]);
    if (!source.is_defined() || iterates(op)) return false;
    const Expression& argument = expression.operands[1];
    if (op == (wanted.truth() == true ? Op::includes : Op::excludes))
        return !source.items().empty() && put(argument, random_.pick(source.items()), unknown);
    if ((op != Op::includes_all && op != Op::excludes_all) || wanted.truth() == false) return false;
    Items items = arguments_of(expression, unknown);
    std::erase_if(items, [&](const Value& item) { return has(source.items(), item) == (op == Op::excludes_all); });
    return put(argument, collection_for(argument, std::move(items)), unknown);
}

bool Solver::put_item(const Expression& iteration, const Value& wanted, Value& item, Unknown unknown) {
    unknown.frame->push_back(item);
    const bool is_put = put(iteration.operands[1], wanted, {unknown.frame, iteration.index});
    item = unknown.frame->back();
    unknown.frame->pop_back();
    return is_put;
}

bool Solver::undo_query(const Expression& expression, const Value& wanted, Items& items, Unknown unknown) {
    const Op op = expression.op;
    const Type& type = *expression.operands[0].type.item;
    const auto any_item = [&]() -> Value& {
        if (items.empty()) resize(items, 1, type);
        return items[random_.below(items.size())];
    };
    switch (op) {
        case Op::size: {
            const auto size = wanted.index_below(most_items + 1);
            if (!size) return false;
            // A set drops the new items that it has already.
            for (int tries = 0; tries < 16 && items.size() != *size; ++tries) {
                resize(items, *size, type);
                const Value resized = collection_for(expression.operands[0], items);
                if (!resized.is_defined()) return false;
                items = resized.items();
            }
            return true;
        }
        case Op::is_empty:
        case Op::not_empty:
            resize(items, items.empty() ? 1 : 0, type);
            return true;
        case Op::first:
        case Op::last:
        case Op::get: {
            auto index = op == Op::get ? unknown.value_of(expression.operands[1]).index_below(most_items) : 0;
            if (op == Op::last && !items.empty()) index = items.size() - 1;
            if (!index) return false;
            while (items.size() <= *index) items.push_back(new_item(items, items.size(), type));
            items[*index] = wanted;
            return true;
        }
        case Op::sum: {
            Value& item = any_item();
            item =
                calculate(Op::plus, item, calculate(Op::minus, wanted, operate(Op::sum, {Value(Shape::list, items)})));
            return true;
        }
        case Op::for_all:
        case Op::exists:
            if (wanted.truth() != (op == Op::for_all)) return put_item(expression, wanted, any_item(), unknown);
            return std::ranges::all_of(items, [&](Value& item) { return put_item(expression, wanted, item, unknown); });
        case Op::includes:
        case Op::includes_all:
        case Op::excludes:
        case Op::excludes_all: {
            Items others = shuffled(arguments_of(expression, unknown));
            if (wanted.truth() == false && !others.empty()) others.resize(1);
            for (const Value& other : others) {
                if (wanted.truth() != (op == Op::includes || op == Op::includes_all)) {
                    std::erase(items, other);
                } else if (!has(items, other)) {
                    items.insert(position(items, random_.below(items.size() + 1)), other);
                }
            }
            return true;
        }
        default:
            return false;
    }
}

bool Solver::undo_edit(const Expression& expression, const Items& wanted, Items& items, Unknown unknown) {
    const Op op = expression.op;
    const Type& source = expression.operands[0].type;
    if (op == Op::collect) return undo_collect(expression, wanted, items, unknown);
    if (op == Op::select || op == Op::reject) return undo_select(expression, wanted, items, unknown);
    if (op == Op::flatten || op == Op::product) return false;
    const Items before = std::exchange(items, wanted);
    if (op == Op::reverse) std::ranges::reverse(items);
    if (op == Op::as_bag || op == Op::sorted_by) items = shuffled(items);
    if (op == Op::add || op == Op::add_all || op == Op::prepend) {
        const Items added = arguments_of(expression, unknown);
        if (source.kind != Type::Kind::list) {
            std::erase_if(items, [&](const Value& item) { return has(added, item); });
        } else if (added.size() <= items.size()) {
            const auto first = position(items, op == Op::prepend ? 0 : items.size() - added.size());
            if (!std::equal(added.begin(), added.end(), first)) return false;
            items.erase(first, first + static_cast<std::ptrdiff_t>(added.size()));
        }
    }
    if (op == Op::excluding)
        items.insert(position(items, random_.below(items.size() + 1)), arguments_of(expression, unknown).front());
    if (op != Op::sub_list && op != Op::remove && op != Op::insert && op != Op::replace) return true;

    // A position may count from the end of the list, so it is evaluated with the list about as long as it will be.
    if (op == Op::remove && before.size() != wanted.size() + 1 && unknown.is_in(expression.operands[1])) {
        items.push_back(new_item(items, items.size(), *source.item));
        return true;
    }
    const auto index = unknown.value_of(expression.operands[1])
                           .index_below(op == Op::sub_list ? most_items : items.size() + (op == Op::remove ? 1 : 0));
    if (!index) return false;
    if (op == Op::remove) items.insert(position(items, *index), new_item(items, *index, *source.item));
    if (op == Op::insert) items.erase(position(items, *index));
    if (op == Op::replace) items[*index] = new_item(items, *index + 1, *source.item);
    if (op == Op::sub_list) {
        for (std::size_t i = 0; i < *index; ++i) items.insert(items.begin(), new_item(items, 0, *source.item));
        for (auto more = random_.below(3); more > 0; --more)
            items.push_back(new_item(items, items.size(), *source.item));
    }
    return true;
}

bool Solver::undo_collect(const Expression& expression, const Items& wanted, Items& items, Unknown unknown) {
    const Expression& source = expression.operands[0];
    Items values;
    for (const Value& item : items) values.push_back(evaluate_for(expression, item, *unknown.frame));
    const std::size_t at = seam(values, wanted);
    while (items.size() > wanted.size()) items.erase(position(items, at));
    while (items.size() < wanted.size()) items.insert(position(items, at), new_item(items, at, *source.type.item));
    bool is_put = !has_fixed_items(expression) || values.size() == wanted.size();
    for (std::size_t i = 0; is_put && i < items.size(); ++i)
        is_put = put_item(expression, wanted[i], items[i], unknown);
    if (is_put || !has_fixed_items(expression)) return is_put;

    // A state cannot be given another name, so the states that have the names are chosen.
    const Expression* all = &source;
    while (all->op == Op::select || all->op == Op::reject) all = all->operands.data();
    const Value candidates = unknown.value_of(*all);
    if (!candidates.is_defined()) return false;
    const std::set<Value> names(wanted.begin(), wanted.end());
    items = candidates.items();
    std::erase_if(items,
                  [&](const Value& item) { return !names.contains(evaluate_for(expression, item, *unknown.frame)); });
    return true;
}

bool Solver::undo_select(const Expression& expression, const Items& wanted, Items& items, Unknown unknown) {
    const auto choose = [&](Value& item, bool is_chosen) {
        return put_item(expression, Value::of_truth(is_chosen == (expression.op == Op::select)), item, unknown);
    };
    if (has_fixed_items(expression)) {
        std::set<Value> names;
        for (const Value& item : wanted) names.insert(item.items().front());
        return std::ranges::all_of(items,
                                   [&](Value& item) { return choose(item, names.contains(item.items().front())); });
    }
    std::vector<std::size_t> places;
    Items chosen;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (evaluate_for(expression, items[i], *unknown.frame).truth() != (expression.op == Op::select)) continue;
        places.push_back(i);
        chosen.push_back(items[i]);
    }
    const std::size_t at = seam(chosen, wanted);
    const std::size_t surplus = chosen.size() - std::min(chosen.size(), wanted.size());
    const std::size_t lacking = wanted.size() - std::min(chosen.size(), wanted.size());
    for (std::size_t i = chosen.size(); i-- > 0;) {
        if (i < at || i >= at + surplus) {
            items[places[i]] = wanted[i < at ? i : i + lacking - surplus];
            if (!choose(items[places[i]], true)) return false;
        } else if (!choose(items[places[i]], false)) {
            items.erase(position(items, places[i]));
        }
    }
    for (std::size_t i = lacking; i-- > 0;) {
        if (!choose(*items.insert(position(items, at == 0 ? 0 : places[at - 1] + 1), wanted[at + i]), true))
            return false;
    }
    return true;
}

}  // namespace hilt::relations
