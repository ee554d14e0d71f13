#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <random>

namespace hilt {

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
