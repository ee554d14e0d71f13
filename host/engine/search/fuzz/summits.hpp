#pragma once

// Prepares the states that a climb starts from.

#include <cstdint>
#include <span>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/fuzz/ascent.hpp"
#include "host/engine/search/fuzz/batch.hpp"

namespace hilt::fuzz {

/// Gives each ascent the highest of the states as its record and its summits.
void find_summits(std::span<Ascent> ascents, std::span<const StateRef> states, Batch& batch, Random& random);

/// Replaces summits by equal states that have ancestors shortly before them, so that short runs and the solver can go
/// back a little. It leaves those whose paths have `longest` steps or more.
void split_ways(std::span<Ascent* const> ascents, std::uint64_t longest, Batch& batch, const Deadline& deadline);

}  // namespace hilt::fuzz
