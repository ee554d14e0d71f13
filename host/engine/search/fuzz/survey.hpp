#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/search/fuzz/census.hpp"
#include "host/engine/search/fuzz/slopes.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

/// What is known when a turn begins. Its climbs share it, and none changes it.
struct Survey {
    const Frontier& frontier;
    const InputShape& shape;
    const Census& census;
    const History& history;
    std::vector<StateRef> states;
    Word goals;
    std::vector<Word> registers;
    Bits is_read;  ///< By input.
    Word aims;     ///< Those of the goals to which slopes are to lead.
    bool climbs = true;
    bool solves = true;
    std::uint64_t budget = 0;   ///< The work of each climb.
    std::uint64_t deepest = 0;  ///< The most steps of a summit, since a free counter would be climbed for ever.
    Deadline deadline;
};

}  // namespace hilt::fuzz
