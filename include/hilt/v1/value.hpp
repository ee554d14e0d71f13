#pragma once

#include <bitset>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <hilt/v1/error.hpp>

namespace hilt::v1 {

class Literal;

/// What a port held in one step. Whatever would read a bit that is unknown (x) throws.
class Value {
public:
    [[nodiscard]] std::size_t width() const;
    /// Whether no bit is unknown.
    [[nodiscard]] bool known() const;
    /// The bits as an unsigned number. Throws if it needs more than 64.
    [[nodiscard]] std::uint64_t number() const;
    /// The bits as a two's complement number. Throws if it needs more than 64.
    [[nodiscard]] std::int64_t signed_number() const;
    /// Whether any bit is 1.
    explicit operator bool() const;
    /// `width` bits from bit `offset` up. Bit 0 is the least significant.
    [[nodiscard]] Value slice(std::size_t offset, std::size_t width = 1) const;
    /// As in a vector file: `1`, `0x2a`, `0b1x0x` or `x`.
    [[nodiscard]] std::string text() const;

    /// Compares the bits that `expected` checks. Throws if one of them is unknown, or if there is none.
    bool operator==(const Literal& expected) const;
    /// Throws if either has an unknown bit, or if the widths differ.
    bool operator==(const Value& other) const;

private:
    friend detail::Access;
    struct State;
    explicit Value(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

/// A value as a test writes it. It takes the width of the port that it is given to, and is an error if it does not fit.
class Literal {
public:
    /// A number. One of an unsigned type is a bit pattern, so a signed port of 8 bits takes -56 and 200U, but not 200.
    template <std::integral Number>
        requires(sizeof(Number) <= sizeof(std::uint64_t))
    Literal(Number number) : kind_(std::is_signed_v<Number> ? Kind::signed_number : Kind::pattern) {
        number_ = static_cast<std::uint64_t>(+number);
    }
    /// An enumerator's number.
    template <typename Enum>
        requires std::is_enum_v<Enum>
    Literal(Enum value) : Literal(static_cast<std::underlying_type_t<Enum>>(value)) {}
    /// Text of any width, as in a vector file: "0xdead_beef", "72'd5", or "0b1x0x" with two unchecked bits.
    Literal(std::string text) : text_(std::move(text)) {}
    Literal(const char* text) : text_(text) {}
    /// A bit pattern of any width.
    template <std::size_t Width>
    Literal(const std::bitset<Width>& bits) : text_("0b" + bits.to_string()) {}
    /// A value that was read. Throws if it has an unknown bit.
    Literal(const Value& value);

    /// For messages.
    [[nodiscard]] std::string text() const;

private:
    friend detail::Access;
    friend Literal masked(Literal value, Literal mask);
    enum class Kind : std::uint8_t { text, pattern, signed_number };

    Kind kind_ = Kind::text;
    std::uint64_t number_ = 0;
    std::string text_;
    std::shared_ptr<const Literal> mask_;
};

/// An expected value of which only the bits set in `mask` are checked.
Literal masked(Literal value, Literal mask);

/// Writes Value::text().
std::ostream& operator<<(std::ostream& stream, const Value& value);
/// Writes Literal::text().
std::ostream& operator<<(std::ostream& stream, const Literal& literal);

}  // namespace hilt::v1
