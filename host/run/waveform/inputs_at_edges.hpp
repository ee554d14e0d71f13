#pragma once

// A waveform does not order the changes of one time, so it does not say whether an edge saw the old or the new value of
// an input that changed with it, or came after another clock's. What the design did next often does.

#include "host/run/waveform/stretch_simulator.hpp"

namespace hilt::measure {

struct InputsAtEdges {
    enum class Kind : std::uint8_t {
        no_race,     ///< No input changed at the time of an edge.
        old_values,  ///< As after `<=`.
        new_values,  ///< Of the bits that are early in `order`.
        undecided,   ///< The waveform fits both.
    };
    Kind kind = Kind::no_race;
    Order order;
};

/// Goes by the recorded outputs and registers, and failing that by the outputs. What it is given must outlive it.
struct OrderInference {
    const Recording& recording;
    const InstantLogic& logic;
    StretchSimulators& simulators;
    std::size_t most_instants = 0;

    /// Of a waveform in which a clock starts as if after an edge. It reads only the start.
    [[nodiscard]] Order::FirstEdge first_edge() const;
    /// Of a waveform that has a race.
    [[nodiscard]] InputsAtEdges inputs_at_edges(Order::FirstEdge first) const;
};

}  // namespace hilt::measure
