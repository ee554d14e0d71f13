#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hil/core/error.hpp"

namespace hilt {

inline constexpr std::size_t longest_sequence = 10'000;

/// Values for some or all inputs, as `address=3, mode=0b101`.
struct Assignment {
    std::string text;
    Place place;
};

struct ClassOptions {
    std::vector<Assignment> representatives;
    bool boundaries = false;
    std::size_t random_members = 0;
    std::size_t length = 1;
    std::size_t strength = 0;  ///< 0 for every sequence.
    bool write_all = false;
};

}  // namespace hilt
