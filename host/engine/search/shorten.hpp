#pragma once

// Witnesses wander. Cutting steps out and checking that the goals are still reached is cheap, since each lane of the
// simulator tries another cut.

#include <cstdint>
#include <optional>
#include <span>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/search/editor.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// Plays the candidates from the simulator's present state. The first to have made each of `goals` true, up to the step
/// in which it has.
std::optional<Sequence> first_to_finish(Simulator& simulator, std::span<const Sequence> candidates,
                                        std::span<const Lit> goals);

/// Cuts steps out of the drafts, in about `budget` work at most. Returns the work.
std::uint64_t shorten(const PlaySettings& settings, std::span<TestDraft> drafts, std::uint64_t budget, Random& random);

/// A sequence that still makes each of `goals` true in some step, as `sequence` must, and ends with the last such
/// step. Beyond trimming the end, it does at most about `budget` work, in the units of Simulator::cost().
/// Cutting whole cycles of `cycle` steps leaves the clocks' levels and their table as they were.
Sequence shorten(const Aig& aig, Sequence sequence, std::span<const Lit> goals, std::uint64_t budget, Random& random,
                 const Deadline& deadline, std::uint64_t cycle = 1);

}  // namespace hilt
