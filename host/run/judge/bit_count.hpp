#pragma once

#include <bit>
#include <cstdint>

namespace hilt {

/// Counts the set bits of many words, most of which equal the one before. A portable popcount is a library call.
class BitCount {
public:
    void add(std::uint64_t word) {
        if (word != last_) {
            last_ = word;
            bits_ = static_cast<std::uint64_t>(std::popcount(word));
        }
        total_ += bits_;
    }
    [[nodiscard]] std::uint64_t total() const { return total_; }

private:
    std::uint64_t last_ = 0;
    std::uint64_t bits_ = 0;
    std::uint64_t total_ = 0;
};

}  // namespace hilt
