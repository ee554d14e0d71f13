#pragma once

// A *slope* is a list of signals, on which one state is higher than another if it is the first to have one true that
// the other has not. The fuzzer keeps the highest states, and so makes progress where nothing else is new on the way.

#include <cstdint>
#include <map>
#include <vector>

#include "host/engine/graph/words.hpp"

namespace hilt::fuzz {

struct Slope {
    Word lits;               ///< The one that counts most comes first.
    Lit obstacle = unset;    ///< What it leads to, unless it is of a register.
    std::size_t parts = 0;   ///< How many of the first literals are those of the obstacle.
    double weight = 1;       ///< About how many goals lie behind it.
    std::uint64_t name = 0;  ///< The same in every turn for slopes that lead to the same place.
};

/// What has been spent on the slopes of one name, and what came of it.
struct Tries {
    double runs = 0;
    double solves = 0;
    Lit missing = unset;         ///< The first part of the obstacle that the highest state lacked.
    bool is_checked = false;     ///< SAT has been asked whether any state at all can pass the obstacle.
    bool is_impossible = false;  ///< None can.
};

using History = std::map<std::uint64_t, Tries>;

}  // namespace hilt::fuzz
