#pragma once

// A waveform does not order the changes of one time, so it does not say whether an edge saw the old or the new value of
// an input that changed with it. What the design did next often does.

#include "host/run/waveform/stretch_simulator.hpp"

namespace hilt::measure {

struct InputsAtEdges {
    enum class Kind : std::uint8_t {
        no_race,     ///< No input changed at the time of an edge.
        old_values,  ///< As after `<=`.
        new_values,  ///< Of the bits in `early`.
        undecided,   ///< The waveform fits both.
    };
    Kind kind = Kind::no_race;
    Bits early;  ///< A mask of the inputs.
};

/// Of a waveform that has a race. It goes by the recorded outputs and registers, and failing that by the outputs.
InputsAtEdges infer_inputs_at_edges(const Recording& recording, const InstantLogic& logic,
                                    StretchSimulators& simulators, std::size_t most_instants);

}  // namespace hilt::measure
