#include "host/model/vectors/value.hpp"

#include <bit>
#include <ostream>

#include <fmt/format.h>

#include "host/app/library/access.hpp"

namespace hilt::v1 {
namespace {

Bits number_bits(std::uint64_t number, bool is_signed, const hilt::Port& port) {
    const bool negative = is_signed && static_cast<std::int64_t>(number) < 0;
    const bool needs_sign = negative || (is_signed && port.is_signed && port.width > 1);
    const auto needed = static_cast<std::size_t>(std::bit_width(negative ? ~number : number)) + (needs_sign ? 1 : 0);
    if (needed > port.width) {
        throw misuse(fmt::format("{}{} does not fit in '{}', which has {} {}bit{}", negative ? "-" : "",
                                 negative ? -number : number, port.name, port.width, port.is_signed ? "signed " : "",
                                 port.width == 1 ? "" : "s"),
                     port.width == 1  ? "write '(value) != 0' for its truth, or '(value) & 1' for its low bit"
                     : port.is_signed ? "give a value in its range, or a bit pattern of an unsigned type"
                                      : "check the value");
    }
    return negative ? ~Bits(port.width, ~number) : Bits(port.width, number);
}

void require_known(const Value& value, const Bits& needed) {
    const auto& [port, bits] = Access::state(value);
    if (!(needed & ~bits.care).any()) return;
    throw misuse(fmt::format("'{}' is {}, and an unknown bit cannot be used or compared", port.name, value.text()),
                 "make the design define those bits, or leave them out with a mask or slice()");
}

const Bits& known_bits(const Value& value) {
    require_known(value, Bits::ones(value.width()));
    return Access::state(value).bits.value;
}

Error too_large(const Value& value) {
    return misuse(
        fmt::format("'{}' is {}, which needs more than 64 bits", Access::state(value).port.name, value.text()),
        "read it in parts with slice(), or compare it with text");
}

}  // namespace

std::string reworded(std::string text, std::string_view from, std::string_view to) {
    if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
    return text;
}

Masked Access::resolve(const Literal& literal, const hilt::Port& port) {
    Masked result;
    if (literal.kind_ != Literal::Kind::text) {
        result = Masked::exactly(number_bits(literal.number_, literal.kind_ == Literal::Kind::signed_number, port));
    } else {
        try {
            result = vectors::parse_value(literal.text_, port, {});
        } catch (const hilt::Error& error) {
            throw Error(reworded(error.what(), " in column ", " for port "));
        }
    }
    if (literal.mask_) {
        const Masked mask = resolve(*literal.mask_, {.name = port.name, .width = port.width});
        result.care = result.care & mask.value & mask.care;
    }
    result.value = result.value & result.care;
    return result;
}

void add_expected(Masked& all, const hilt::Port& port, const Literal& value) {
    const Masked added = Access::resolve(value, port);
    const Masked before = all.slice(port.offset, port.width);
    if (((before.value ^ added.value) & before.care & added.care).any()) {
        throw misuse(fmt::format("'{}' is expected to be both {} and {} in one step", port.name, to_text(before),
                                 to_text(added)),
                     "expect each output once in a step");
    }
    all.value.assign(port.offset, (before.value & before.care) | added.value);
    all.care.assign(port.offset, before.care | added.care);
}

std::size_t Value::width() const {
    return state_->port.width;
}

bool Value::known() const {
    return state_->bits.care.all();
}

std::uint64_t Value::number() const {
    const Bits& bits = known_bits(*this);
    if (width() > 64 && bits.slice(64, width() - 64).any()) throw too_large(*this);
    return bits.words().front();
}

std::int64_t Value::signed_number() const {
    const Bits& bits = known_bits(*this);
    const bool negative = bits[width() - 1];
    const Bits folded = negative ? ~bits : bits;
    if (width() > 64 && folded.slice(63, width() - 63).any()) throw too_large(*this);
    return static_cast<std::int64_t>(negative ? ~folded.words().front() : folded.words().front());
}

Value::operator bool() const {
    return known_bits(*this).any();
}

Value Value::slice(std::size_t offset, std::size_t width) const {
    const hilt::Port& port = state_->port;
    if (width == 0 || offset >= port.width || width > port.width - offset) {
        throw misuse(fmt::format("'{}' has no slice of width {} from bit {}", port.name, width, offset),
                     fmt::format("its bits are 0 to {}", port.width - 1));
    }
    return value_of({fmt::format("{}[{}:{}]", port.name, offset + width - 1, offset), width, offset}, state_->bits);
}

std::string Value::text() const {
    return to_text(state_->bits);
}

bool Value::operator==(const Literal& expected) const {
    const Masked bits = Access::resolve(expected, state_->port);
    if (!bits.care.any()) {
        throw misuse(fmt::format("comparing '{}' with '{}' checks no bit", state_->port.name, expected.text()),
                     "to ask whether a value has unknown bits, use known()");
    }
    require_known(*this, bits.care);
    return bits.matches(state_->bits.value);
}

bool Value::operator==(const Value& other) const {
    if (width() != other.width()) {
        throw misuse(fmt::format("'{}' and '{}' differ in width: {} and {}", state_->port.name, other.state_->port.name,
                                 width(), other.width()),
                     "compare their number(), or a slice()");
    }
    return known_bits(*this) == known_bits(other);
}

Literal::Literal(const Value& value) : text_(to_text(known_bits(value))) {}

std::string Literal::text() const {
    const std::string own = kind_ == Kind::text      ? text_
                            : kind_ == Kind::pattern ? std::to_string(number_)
                                                     : std::to_string(static_cast<std::int64_t>(number_));
    return mask_ ? fmt::format("{} under the mask {}", own, mask_->text()) : own;
}

Literal masked(Literal value, Literal mask) {
    if (value.mask_) mask = masked(std::move(mask), *value.mask_);
    value.mask_ = std::make_shared<const Literal>(std::move(mask));
    return value;
}

std::ostream& operator<<(std::ostream& stream, const Value& value) {
    return stream << value.text();
}

std::ostream& operator<<(std::ostream& stream, const Literal& literal) {
    return stream << literal.text();
}

}  // namespace hilt::v1
