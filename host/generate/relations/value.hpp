#pragma once

// The values of mrDSL expressions. Logic has three values, since an expression may be undefined.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <boost/multiprecision/cpp_int.hpp>

namespace hilt::relations {

/// Ports have any width, so integers do too. False is 0 and true is 1.
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

enum class Shape : std::uint8_t { list, set, bag, object };

class Value;
using Items = std::vector<Value>;
/// None where it is undefined.
using Truth = std::optional<bool>;

/// Immutable, and cheap to copy.
class Value {
public:
    /// Undefined: the last item of an empty list, say, or an output with an unknown bit.
    Value() = default;
    explicit Value(Integer number) : held_(std::move(number)) {}
    explicit Value(std::string text) : held_(std::move(text)) {}
    /// An object's items are its properties. A set or a bag is sorted, and is undefined if one of its items is.
    Value(Shape shape, Items items);
    static Value of_real(double number);
    static Value of_truth(Truth truth) { return truth ? Value(Integer(*truth ? 1 : 0)) : Value(); }

    [[nodiscard]] bool is_defined() const { return held_.index() != 0; }
    /// Whether it is defined, and all that it holds is too.
    [[nodiscard]] bool is_whole() const;
    [[nodiscard]] bool is_integer() const { return std::holds_alternative<Integer>(held_); }
    [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(held_); }
    [[nodiscard]] bool has_items() const { return std::holds_alternative<Group>(held_); }

    [[nodiscard]] Truth truth() const { return is_integer() ? Truth(!integer().is_zero()) : std::nullopt; }
    [[nodiscard]] const Integer& integer() const { return std::get<Integer>(held_); }
    /// Of any number.
    [[nodiscard]] double real() const;
    [[nodiscard]] const std::string& text() const { return std::get<std::string>(held_); }
    [[nodiscard]] Shape shape() const { return std::get<Group>(held_).shape; }
    [[nodiscard]] const Items& items() const { return *std::get<Group>(held_).items; }
    /// As a position in a list. None unless it is from 0 up to, and without, `bound`.
    [[nodiscard]] std::optional<std::size_t> index_below(std::size_t bound) const;

private:
    struct Group {
        Shape shape;
        std::shared_ptr<const Items> items;
    };
    std::variant<std::monostate, Integer, double, std::string, Group> held_;
};

/// A total order on values of one type: negative, zero or positive. What is undefined comes first.
int compare(const Value& left, const Value& right);

/// These are for containers and algorithms. The language's own `==` is equal().
inline bool operator<(const Value& left, const Value& right) {
    return compare(left, right) < 0;
}
inline bool operator==(const Value& left, const Value& right) {
    return compare(left, right) == 0;
}

/// A list equals a bag that has the same items in any order.
Truth equal(const Value& left, const Value& right);

inline Truth negated(Truth truth) {
    return truth ? Truth(!*truth) : std::nullopt;
}
inline Truth both(Truth left, Truth right) {
    if (left == false || right == false) return false;
    return left && right ? Truth(true) : std::nullopt;
}
inline Truth either(Truth left, Truth right) {
    return negated(both(negated(left), negated(right)));
}

}  // namespace hilt::relations
