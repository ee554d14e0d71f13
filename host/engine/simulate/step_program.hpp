#pragma once

// One step of a graph as a list of multiplexers. Those are a third as many as the gates of a memory or a data path. A
// slot is used again once its value has been read for the last time, so that wide values stay in the processor's cache.
// What no lane selects is skipped: the words of a memory that none addresses, or a unit that is idle in all.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Its slots are the constant 0, the graph's inputs, the latches, and then those for other values.
struct StepProgram {
    /// It names each slot by the index of its first word.
    struct Mux {
        std::uint32_t result = 0;
        std::uint32_t select = 0;
        std::uint32_t if_true = 0;
        std::uint32_t if_false = 0;
        std::int32_t flip_true = 0;  ///< 0 or -1, to exclusive-or `if_true` with.
        std::int32_t flip_false = 0;
    };
    struct Run {
        std::vector<Mux> muxes;
        std::uint32_t guard = 0;  ///< A slot. If it is then 0 in every lane, the next `skips` runs are left out.
        std::uint32_t skips = 0;
    };

    /// For slots of `words` words each.
    StepProgram(const Aig& aig, std::span<const Lit> roots, std::uint32_t words);

    /// Where an input, a latch or a root is: the node of the result is the number of its slot.
    [[nodiscard]] Lit place(Lit lit) const { return Lit::of(slot_of[lit.node()]) ^ lit.negated(); }

    std::vector<Run> settle;             ///< Fills the slots of the roots.
    std::vector<Run> advance;            ///< Follows it, and leaves the latches at their next values.
    std::vector<bool> cone;              ///< By node: whether a root depends on it, in any step.
    std::vector<std::uint32_t> slot_of;  ///< By node.
    std::vector<std::uint32_t> latches;  ///< The indices of the cone's latches, in the order of their slots.
    std::uint32_t first_latch = 0;
    std::uint32_t slots = 0;
    std::size_t muxes = 0;
};

}  // namespace hilt
