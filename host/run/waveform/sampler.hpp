#pragma once

// From instants to steps.

#include <functional>

#include "host/run/waveform/instants.hpp"
#include "host/run/waveform/shadow.hpp"

namespace hilt::measure {

/// The design's inputs, its outputs, any clock, and then the shadow's variables.
std::vector<Signal> all_signals(const Design& design, const Shadow& shadow);

/// A step of a waveform.
struct Sample {
    std::uint64_t time = 0;
    const Masked& values;  ///< Of all signals, as they had settled before it.
    const Masked& before;  ///< The inputs among those,
    const Masked& after;   ///< and with what changed at the time of the edge.
    Masked outputs;
    /// The inputs during an asynchronous reset that came and went since the last step.
    std::optional<Masked> pulse;
    /// After a gap: the steps with unknown inputs that make a replay forget what it knew of the registers.
    std::uint64_t gap_steps = 0;
};

/// What a waveform has beside its steps.
struct Irregularities {
    std::uint64_t gaps = 0;
    std::uint64_t doubtful_edges = 0;  ///< The clock went to or from x.
};

struct Listener {
    /// The shadow has been sampled, and has not yet taken the edge. False ends the waveform here.
    std::function<bool(const Sample&)> on_step;
    /// Inputs change at the time of an edge. Returns the bits whose new value counts in the shadow's lanes for that.
    std::function<Bits(std::uint64_t time)> on_race;
};

/// Leads the shadow through a waveform.
Irregularities sample_steps(Instants& instants, const Interface& interface, Shadow& shadow, const Listener& listener);

}  // namespace hilt::measure
