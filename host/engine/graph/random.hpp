#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <random>

namespace hilt {

/// The finaliser of SplitMix64: near numbers give unrelated ones.
constexpr std::uint64_t scrambled(std::uint64_t number) {
    number = (number ^ (number >> 30U)) * 0xbf58'476d'1ce4'e5b9;
    number = (number ^ (number >> 27U)) * 0x94d0'49bb'1331'11eb;
    return number ^ (number >> 31U);
}

/// Random numbers that are the same for a seed with every standard library, which its distributions are not.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t word() { return engine_(); }
    /// From 0 up to, and without, `bound`.
    std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
    bool one_in(std::uint64_t odds) { return below(odds) == 0; }
    /// From 1 to `most`, with each order of magnitude about as likely as the next.
    std::uint64_t any_scale(std::uint64_t most) {
        const std::uint64_t low = std::uint64_t{1} << below(std::bit_width(most));
        return std::min(most, low + below(low));
    }
    template <typename Container>
    const auto& pick(const Container& items) {
        return items[below(items.size())];
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace hilt
