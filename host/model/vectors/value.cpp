// A number is held here as a string of '0', '1' and 'x', least significant bit first, so that its width is known
// before it is cut to its port's.

#include "host/model/vectors/value.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "host/model/text/names.hpp"

namespace hilt::vectors {
namespace {

constexpr std::size_t not_found = std::string_view::npos;
/// Spreadsheets keep this many decimal digits, and save zeros for the rest.
constexpr std::size_t spreadsheet_digits = 15;

bool consists_of(std::string_view text, std::string_view characters) {
    return !text.empty() && text.find_first_not_of(characters) == not_found;
}

bool is_decimal(std::string_view text) {
    return consists_of(text, "0123456789");
}

bool consume(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view without_leading_zeros(std::string_view digits) {
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

/// The number of bits up to the highest 1.
std::size_t needed_width(std::string_view bits) {
    return bits.rfind('1') + 1;
}

class ValueParser {
public:
    ValueParser(std::string_view text, const Port& port, const Place& place)
        : text_(text), port_(port), place_(place) {}

    [[nodiscard]] Masked parse() const {
        std::string plain = lower_case(text_);
        if (plain.empty() || plain == "x" || plain == "-" || plain == "'x") return Masked::unchecked(port_.width);
        if (plain == "true" || plain == "false") return fit(plain == "true" ? "1" : "0");
        if (plain == "'0" || plain == "'1") return fit(std::string(port_.width, plain[1]));

        std::erase(plain, '_');
        std::string_view rest = plain;
        const bool negative = consume(rest, "-") || consume(rest, "\u2212");
        if (!negative) consume(rest, "+");
        if (rest.find('\'') != not_found) return verilog_literal(rest, negative);
        std::string bits;
        if (consume(rest, "0x")) {
            bits = digit_bits(rest, 4);
        } else if (consume(rest, "0b")) {
            bits = digit_bits(rest, 1);
        } else {
            bits = decimal_bits(whole_number(rest));
            // Otherwise an expected 200 would match an actual -56.
            if (!negative && port_.is_signed && port_.width > 1 && needed_width(bits) >= port_.width) too_wide();
        }
        return fit(negative ? negated(bits) : bits);
    }

private:
    [[noreturn]] void fail(std::string_view problem, std::string hint) const {
        throw input_error("bad-value"_name, place_,
                          fmt::format("{} in column '{}' {}", excerpt(text_), port_.name, problem), std::move(hint));
    }

    [[noreturn]] void malformed() const {
        fail("is not a value",
             "write a whole number such as 12, -3, 0x0c, 0b1100 or 4'hc, or x for an unchecked output");
    }

    [[noreturn]] void rounded() const {
        fail("may have been rounded by a spreadsheet", "write the exact value in hex, as 0x..., which stays text");
    }

    [[noreturn]] void too_wide() const {
        std::string hint = "check the value, and that it is in the right column";
        if (port_.width < 64) {
            const std::uint64_t half = std::uint64_t{1} << (port_.width - 1);
            hint = port_.is_signed && port_.width > 1
                       ? fmt::format("write a value from -{} to {}, or a bit pattern in hex", half, half - 1)
                       : fmt::format("write a value from 0 to {}", (2 * half) - 1);
        }
        fail(fmt::format("does not fit in {} {}bit{}", port_.width, port_.is_signed ? "signed " : "",
                         port_.width == 1 ? "" : "s"),
             hint);
    }

    /// The digits of a number as a spreadsheet may have formatted it.
    [[nodiscard]] std::string_view whole_number(std::string_view text) const {
        const std::size_t exponent = text.find('e');
        if (exponent != not_found && consists_of(text.substr(0, exponent), "0123456789.,") &&
            consists_of(text.substr(exponent + 1), "0123456789+-")) {
            rounded();
        }
        const std::size_t point = text.find_first_of(".,");
        const std::string_view whole = text.substr(0, point);
        if (!is_decimal(whole)) malformed();
        const std::string_view digits = without_leading_zeros(whole);
        if (point != not_found) {
            const std::string_view fraction = text.substr(point + 1);
            if (fraction.size() >= 3 && is_decimal(fraction.substr(0, 3)) && !is_decimal(fraction.substr(3, 1)) &&
                !digits.empty() && digits.size() <= 3) {
                fail("has either a thousands separator or a fraction", "write a whole number without separators");
            }
            if (!consists_of(fraction, "0")) malformed();
        }
        if (digits.size() > spreadsheet_digits &&
            (point != not_found || consists_of(digits.substr(spreadsheet_digits), "0"))) {
            rounded();
        }
        if (digits.size() > 1 && digits.size() < whole.size()) {
            fail("has a leading zero, so its base is unclear",
                 "start binary with 0b and hex with 0x, or write decimal without the leading zero");
        }
        return whole;
    }

    [[nodiscard]] std::string decimal_bits(std::string_view digits) const {
        if (!is_decimal(digits)) malformed();
        std::vector<std::uint32_t> words;
        for (const char digit : digits) {
            auto carry = static_cast<std::uint64_t>(digit - '0');
            for (std::uint32_t& word : words) {
                carry += std::uint64_t{word} * 10;
                word = static_cast<std::uint32_t>(carry);
                carry >>= 32U;
            }
            if (carry != 0) words.push_back(static_cast<std::uint32_t>(carry));
            if (words.size() > (port_.width / 32) + 3) too_wide();
        }
        std::string bits;
        for (const std::uint32_t word : words) {
            for (unsigned i = 0; i < 32; ++i) bits += ((word >> i) & 1U) != 0 ? '1' : '0';
        }
        return bits;
    }

    [[nodiscard]] std::string digit_bits(std::string_view digits, unsigned bits_per_digit) const {
        if (digits.empty()) malformed();
        std::string bits;
        for (std::size_t i = digits.size(); i-- > 0;) {
            if (digits[i] == 'x' || digits[i] == '?') {
                bits.append(bits_per_digit, 'x');
                continue;
            }
            const std::size_t value = std::string_view("0123456789abcdef").find(digits[i]);
            if (value >> bits_per_digit != 0) malformed();
            for (unsigned bit = 0; bit < bits_per_digit; ++bit) bits += ((value >> bit) & 1U) != 0 ? '1' : '0';
        }
        return bits;
    }

    [[nodiscard]] Masked verilog_literal(std::string_view text, bool negative) const {
        const std::string_view size_text = trimmed(text.substr(0, text.find('\'')));
        std::size_t size = size_text.empty() ? port_.width : 0;
        std::from_chars(size_text.data(), size_text.data() + size_text.size(), size);
        if (size == 0 || (!size_text.empty() && !is_decimal(size_text))) malformed();

        text.remove_prefix(text.find('\'') + 1);
        const bool is_signed = consume(text, "s");
        if (text.empty()) malformed();
        const std::string_view digits = trimmed(text.substr(1));
        const std::size_t base = std::string_view("db.oh").find(text.front());
        if (base == not_found || text.front() == '.') malformed();
        std::string bits = base == 0 && digits != "x" ? decimal_bits(digits)
                                                      : digit_bits(digits, std::max(static_cast<unsigned>(base), 1U));
        if (needed_width(bits) > size) {
            if (size_text.empty()) too_wide();
            fail("does not fit in its own size", "correct the size or the digits");
        }

        // As in Verilog, a leading x fills the literal, and the sign of a signed one fills the port.
        const std::size_t length = std::min(size, std::max(bits.size(), port_.width));
        bits.resize(length, bits.ends_with('x') ? 'x' : '0');
        if (is_signed && length == size && size != port_.width && bits.back() != '0') {
            if (negative) fail("has two signs", "write it as a decimal number");
            if (size > port_.width && bits.find('0', port_.width - 1) != not_found) too_wide();
            bits.resize(port_.width, bits.back());
        }
        return fit(negative ? negated(bits) : bits);
    }

    /// The two's complement at the port's width.
    [[nodiscard]] std::string negated(std::string bits) const {
        if (bits.find('x') != not_found) malformed();
        const std::size_t lowest = bits.find('1');
        if (lowest == not_found) return bits;
        const std::size_t needed = needed_width(bits);
        if (needed > port_.width || (needed == port_.width && lowest + 1 != needed)) too_wide();
        bits.resize(port_.width, '0');
        for (std::size_t i = lowest + 1; i < bits.size(); ++i) bits[i] = bits[i] == '0' ? '1' : '0';
        return bits;
    }

    [[nodiscard]] Masked fit(std::string_view bits) const {
        if (needed_width(bits) > port_.width) too_wide();
        Masked masked = Masked::exactly(Bits(port_.width));
        for (std::size_t i = 0; i < std::min(bits.size(), port_.width); ++i) {
            masked.value.set(i, bits[i] == '1');
            masked.care.set(i, bits[i] != 'x');
        }
        return masked;
    }

    std::string_view text_;
    const Port& port_;
    const Place& place_;
};

}  // namespace

Masked parse_value(std::string_view text, const Port& port, const Place& place) {
    // ="..." is how exporters keep a number as text.
    if (text.size() > 3 && text.starts_with("=\"") && text.ends_with('"')) text = text.substr(2, text.size() - 3);
    return ValueParser(text, port, place).parse();
}

}  // namespace hilt::vectors
