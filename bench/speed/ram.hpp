// What tests/cases/ram.v should do. hilt's model and the hand-written loop share this.

#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <utility>

class Ram {
public:
    /// Returns `q` as it is before the clock edge.
    template <typename Inputs>
    std::uint8_t step(const Inputs& in) {
        if (in.rst) {
            valid_.reset();
            return std::exchange(q_, 0);
        }
        const std::uint8_t before = std::exchange(q_, in.r && valid_[in.addr] ? cells_[in.addr] : in.dflt);
        if (in.e) valid_.reset();
        if (in.w) {
            cells_[in.addr] = in.value;
            valid_[in.addr] = true;
        }
        return before;
    }

private:
    std::array<std::uint8_t, 256> cells_{};
    std::bitset<256> valid_;
    std::uint8_t q_ = 0;
};
