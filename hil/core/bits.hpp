#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hilt {

/// The number of 64-bit words that hold `width` bits.
constexpr std::size_t words_for(std::size_t width) {
    return (width + 63) / 64;
}

/// A two-state vector of any fixed width. Bit 0 is the least significant. Up to 64 bits need no allocation.
class Bits {
public:
    Bits() = default;
    /// `value`, cut or zero-extended to `width` bits.
    explicit Bits(std::size_t width, std::uint64_t value = 0);
    /// The first `width` bits of `source`, which must hold that many.
    static Bits from_words(std::size_t width, std::span<const std::uint64_t> source);
    static Bits ones(std::size_t width);

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] bool operator[](std::size_t bit) const { return ((words()[bit / 64] >> (bit % 64)) & 1U) != 0; }
    void set(std::size_t bit, bool value);
    void flip(std::size_t bit) { set(bit, !(*this)[bit]); }

    [[nodiscard]] Bits slice(std::size_t offset, std::size_t width) const;
    /// Overwrites the bits from `offset` up with `part`.
    void assign(std::size_t offset, const Bits& part);

    [[nodiscard]] bool any() const;
    [[nodiscard]] bool all() const { return count() == width_; }
    [[nodiscard]] std::size_t count() const;

    /// Least significant word first. The bits past the width are zero.
    [[nodiscard]] std::span<const std::uint64_t> words() const {
        return {width_ > 64 ? large_.data() : &small_, words_for(width_)};
    }

    /// Digits without a prefix, most significant first, padded to the width.
    [[nodiscard]] std::string hex() const;
    [[nodiscard]] std::string binary() const;

    /// Both operands of a bitwise operator must have the same width.
    friend Bits operator&(Bits left, const Bits& right);
    friend Bits operator|(Bits left, const Bits& right);
    friend Bits operator^(Bits left, const Bits& right);
    friend Bits operator~(Bits bits);
    friend bool operator==(const Bits&, const Bits&) = default;
    friend std::strong_ordering operator<=>(const Bits&, const Bits&) = default;

private:
    std::uint64_t* data() { return width_ > 64 ? large_.data() : &small_; }
    void clear_excess();

    std::size_t width_ = 0;
    std::uint64_t small_ = 0;
    std::vector<std::uint64_t> large_;
};

/// A value of which only the bits set in `care` mean anything.
struct Masked {
    Bits value;
    Bits care;

    static Masked unchecked(std::size_t width) { return {Bits(width), Bits(width)}; }
    static Masked exactly(const Bits& bits) { return {bits, Bits::ones(bits.width())}; }
    [[nodiscard]] Masked slice(std::size_t offset, std::size_t width) const {
        return {value.slice(offset, width), care.slice(offset, width)};
    }
    [[nodiscard]] bool matches(const Bits& actual) const { return !((value ^ actual) & care).any(); }
    friend bool operator==(const Masked&, const Masked&) = default;
};

/// The spelling used in every file and message: `0` or `1` for one bit, else `0x` hex.
std::string to_text(const Bits& bits);
/// The same, with `x` when no bit is checked and `0b1x0x` when some are.
std::string to_text(const Masked& masked);

}  // namespace hilt
