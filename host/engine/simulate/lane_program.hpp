#pragma once

// One step of a graph as a list of multiplexers. Those are a third as many as the gates of a memory or a data path. A
// slot is used again once its value has been read for the last time, so that wide values stay in the processor's cache.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Its slots are the constant 0, the inputs, the latches, the roots, and then those for values on the way.
struct LaneProgram {
    struct Mux {
        std::uint32_t result = 0;
        std::uint32_t select = 0;
        std::uint32_t if_true = 0;
        std::uint32_t if_false = 0;
        std::int32_t flip_true = 0;  ///< 0 or -1, to exclusive-or `if_true` with.
        std::int32_t flip_false = 0;
    };

    /// The roots may depend on the graph's first `input_width` inputs, and on no others.
    LaneProgram(const Aig& aig, std::size_t input_width, std::span<const Lit> roots);

    /// They fill the slots of the roots, and leave the latches at their next values.
    std::vector<Mux> muxes;
    std::vector<Lit> latches;   ///< Those that the roots depend on.
    std::vector<bool> initial;  ///< Of each of them.
    std::uint32_t first_latch = 0;
    std::uint32_t first_root = 0;
    std::uint32_t slots = 0;
};

}  // namespace hilt
