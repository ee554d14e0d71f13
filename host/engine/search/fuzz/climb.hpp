#pragma once

// The fuzzer's work on one core for one turn. It chooses slopes, finds the highest known states on each, and runs
// batches from those and from new states. Where runs do not get past an obstacle, it solves along the nearest one.

#include <cstdint>
#include <vector>

#include "host/engine/search/fuzz/survey.hpp"

namespace hilt::fuzz {

struct Climbed {
    std::vector<Find> finds;
    std::vector<StateRef> summits;
    History history;  ///< Those that it added.
    std::uint64_t work = 0;
};

Climbed climb(const Survey& survey, std::uint64_t seed);

}  // namespace hilt::fuzz
