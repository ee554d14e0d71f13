#pragma once

// Uniform random inputs restart every timer and match no constant. So each run gets its own temperament: how long it
// holds a vector, which ports it leaves alone, how each bit leans. Wide values are often the design's own constants.
// Clocks tick together, keep a ratio, stop, or tick at random.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "hil/core/interface.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// What is known of the inputs that tests can drive: they are the graph's first ones.
struct InputShape {
    Interface interface;
    std::vector<Bits> constants;     ///< Values that the design compares something with.
    std::vector<Lit> rules;          ///< What must be true in every step.
    std::vector<std::size_t> rests;  ///< The rest bits that runs may set.
    std::uint64_t cycle = 1;         ///< If no clock rests, their levels and their table repeat after so many steps.
    /// Each gate or latch that is only there to say that a signal is surely true, and that signal.
    std::vector<std::pair<Lit, Lit>> rails;
    std::vector<Lit> shown;  ///< Latches that the design's outputs read in the same step.
};

/// A cycle of more steps than this does not make SAT look further ahead.
inline constexpr std::uint64_t longest_solved_cycle = 4;

/// A random run of `steps` steps that carries on from the inputs `previous`.
Sequence random_sequence(const InputShape& shape, const Bits& previous, std::uint64_t steps, Random& random);

}  // namespace hilt
