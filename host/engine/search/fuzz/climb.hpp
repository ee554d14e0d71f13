#pragma once

// The fuzzer's work on one core for one turn. It chooses slopes, finds the highest known states on each, and runs
// batches from those and from new states. Where runs do not get past an obstacle, it solves along the nearest one.

#include <cstdint>
#include <map>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/search/fuzz/ascent.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

/// What the climbs of a turn share. None changes it.
struct Survey {
    const Frontier& frontier;
    const InputShape& shape;
    const Census& census;
    const std::map<std::uint64_t, Tries>& tries;  ///< By the names of slopes.
    std::vector<StateRef> states;                 ///< All that are known.
    Word goals;
    std::vector<Word> registers;
    Bits is_read;  ///< By input.
    Word aims;     ///< Those of the goals to which slopes are to lead.
    bool climbs = true;
    bool solves = true;
    std::uint64_t steps = 0;       ///< The work of each climb is that of so many steps,
    std::uint64_t least_work = 0;  ///< or this if it is more.
    Deadline deadline;
};

struct Climbed {
    std::vector<Find> finds;
    std::vector<StateRef> summits;
    std::map<std::uint64_t, Tries> tries;  ///< Those that it added.
    std::uint64_t work = 0;
};

Climbed climb(const Survey& survey, std::uint64_t seed);

}  // namespace hilt::fuzz
