#include "hil/core/bits.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <string_view>

namespace hilt {

Bits::Bits(std::size_t width, std::uint64_t value) : width_(width) {
    if (width > 64) large_.resize(words_for(width));
    if (width > 0) *data() = value;
    clear_excess();
}

Bits Bits::from_words(std::size_t width, std::span<const std::uint64_t> source) {
    Bits bits(width);
    std::ranges::copy(source.first(words_for(width)), bits.data());
    bits.clear_excess();
    return bits;
}

Bits Bits::ones(std::size_t width) {
    return ~Bits(width);
}

void Bits::clear_excess() {
    if (width_ % 64 != 0) data()[width_ / 64] &= (std::uint64_t{1} << (width_ % 64)) - 1;
}

void Bits::set(std::size_t bit, bool value) {
    std::uint64_t& word = data()[bit / 64];
    const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
    word = value ? word | mask : word & ~mask;
}

Bits Bits::slice(std::size_t offset, std::size_t width) const {
    Bits part(width);
    const auto source = words();
    const std::size_t shift = offset % 64;
    for (std::size_t i = 0; i < words_for(width); ++i) {
        const std::size_t from = (offset / 64) + i;
        std::uint64_t word = source[from] >> shift;
        if (shift != 0 && from + 1 < source.size()) word |= source[from + 1] << (64 - shift);
        part.data()[i] = word;
    }
    part.clear_excess();
    return part;
}

void Bits::assign(std::size_t offset, const Bits& part) {
    const std::size_t shift = offset % 64;
    for (std::size_t i = 0; i < words_for(part.width()); ++i) {
        const std::size_t bits = std::min<std::size_t>(64, part.width() - (i * 64));
        const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
        const std::uint64_t word = part.words()[i];
        std::uint64_t* const to = data() + (offset / 64) + i;
        to[0] = (to[0] & ~(mask << shift)) | (word << shift);
        if (shift + bits > 64) to[1] = (to[1] & ~(mask >> (64 - shift))) | (word >> (64 - shift));
    }
}

bool Bits::any() const {
    return std::ranges::any_of(words(), [](std::uint64_t word) { return word != 0; });
}

std::size_t Bits::count() const {
    std::size_t total = 0;
    for (const std::uint64_t word : words()) total += static_cast<std::size_t>(std::popcount(word));
    return total;
}

std::string Bits::hex() const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (std::size_t i = (width_ + 3) / 4; i-- > 0;) text += digits[(words()[i / 16] >> (i % 16 * 4)) & 15U];
    return text;
}

std::string Bits::binary() const {
    std::string text;
    for (std::size_t i = width_; i-- > 0;) text += (*this)[i] ? '1' : '0';
    return text;
}

Bits operator&(Bits left, const Bits& right) {
    std::ranges::transform(left.words(), right.words(), left.data(), std::bit_and{});
    return left;
}

Bits operator|(Bits left, const Bits& right) {
    std::ranges::transform(left.words(), right.words(), left.data(), std::bit_or{});
    return left;
}

Bits operator^(Bits left, const Bits& right) {
    std::ranges::transform(left.words(), right.words(), left.data(), std::bit_xor{});
    return left;
}

Bits operator~(Bits bits) {
    std::ranges::transform(bits.words(), bits.data(), std::bit_not{});
    bits.clear_excess();
    return bits;
}

std::string to_text(const Bits& bits) {
    return bits.width() == 1 ? bits.binary() : "0x" + bits.hex();
}

std::string to_text(const Masked& masked) {
    if (masked.care.all()) return to_text(masked.value);
    if (!masked.care.any()) return "x";
    std::string digits = masked.value.binary();
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (!masked.care[i]) digits[digits.size() - 1 - i] = 'x';
    }
    return "0b" + digits;
}

}  // namespace hilt
