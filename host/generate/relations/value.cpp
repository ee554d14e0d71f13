#include "host/generate/relations/value.hpp"

#include <algorithm>
#include <cmath>

namespace hilt::relations {
namespace {

template <typename Ordered>
int order(const Ordered& left, const Ordered& right) {
    return static_cast<int>(right < left) - static_cast<int>(left < right);
}

int rank(const Value& value) {
    if (!value.is_defined()) return 0;
    return value.has_items() ? 3 : value.is_text() ? 2 : 1;
}

}  // namespace

Value::Value(Shape shape, Items items) {
    if (shape == Shape::set || shape == Shape::bag) {
        if (!std::ranges::all_of(items, &Value::is_whole)) return;
        std::ranges::sort(items, std::less<>());
        if (shape == Shape::set) items.erase(std::ranges::unique(items).begin(), items.end());
    }
    held_ = Group{shape, std::make_shared<const Items>(std::move(items))};
}

Value Value::of_real(double number) {
    Value value;
    if (std::isfinite(number)) value.held_ = number;
    return value;
}

bool Value::is_whole() const {
    return has_items() ? std::ranges::all_of(items(), &Value::is_whole) : is_defined();
}

double Value::real() const {
    return is_integer() ? integer().convert_to<double>() : std::get<double>(held_);
}

std::optional<std::size_t> Value::index_below(std::size_t bound) const {
    if (!is_integer() || integer() < 0 || integer() >= bound) return std::nullopt;
    return integer().convert_to<std::size_t>();
}

int compare(const Value& left, const Value& right) {
    if (left.is_integer() && right.is_integer()) return left.integer().compare(right.integer());
    if (rank(left) != rank(right) || !left.is_defined()) return rank(left) - rank(right);
    if (left.is_text()) return left.text().compare(right.text());
    if (!left.has_items()) return order(left.real(), right.real());
    for (std::size_t i = 0; i < std::min(left.items().size(), right.items().size()); ++i) {
        if (const int result = compare(left.items()[i], right.items()[i]); result != 0) return result;
    }
    return order(left.items().size(), right.items().size());
}

Truth equal(const Value& left, const Value& right) {
    if (!left.is_defined() || !right.is_defined()) return std::nullopt;
    if (!left.has_items() || !right.has_items()) return left == right;
    if (left.shape() != right.shape()) return equal(Value(Shape::bag, left.items()), Value(Shape::bag, right.items()));
    Truth same = left.items().size() == right.items().size();
    for (std::size_t i = 0; same != false && i < left.items().size(); ++i)
        same = both(same, equal(left.items()[i], right.items()[i]));
    return same;
}

}  // namespace hilt::relations
