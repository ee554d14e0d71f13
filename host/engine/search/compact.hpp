#pragma once

// A search ends with one witness for each goal. They overlap almost entirely, wander, and change inputs for no reason.
// Compaction first takes a cover of them, which is a valid suite. Each later stage leaves a valid and smaller one, so
// time may end it anywhere. The stages that gain most come first: cuts and grafts, then rebuilding with SAT and
// merging. Last, inputs that no goal needs are held still.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// A goal, and inputs from power-up that make it true.
struct Witnessed {
    Witnessed(Lit lit, const Sequence& witness) : Witnessed(lit, witness.steps(), [witness] { return witness; }) {}
    /// A search's witnesses are too large to write out, and few of them are needed.
    Witnessed(Lit lit, std::uint64_t length, std::function<Sequence()> witness)
        : goal(lit), steps(length), fetch(std::move(witness)) {}

    Lit goal;
    std::uint64_t steps;
    std::function<Sequence()> fetch;
};

struct CompactionOptions {
    std::size_t jobs = 1;
    std::uint64_t cycle = 1;               ///< See InputShape.
    std::vector<Port> ports;               ///< Each is held still as a whole. So is each input that lies beyond them.
    bool chains = false;                   ///< Fewer tests are worth more steps.
    std::function<void()> on_cut = [] {};  ///< Called if time ended a stage, so that another run may differ.
};

/// Few and short sequences from power-up that make every goal true, whenever the deadline is. As far as there was time
/// to see, each is the only one to reach some goal, and ends with a step that it needs.
std::vector<Sequence> compact(const Aig& aig, std::vector<Witnessed> goals, std::uint64_t seed,
                              const Deadline& deadline, const CompactionOptions& options = {});

}  // namespace hilt
