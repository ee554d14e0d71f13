#pragma once

// From instants to steps.

#include <functional>

#include "host/measure/shadow.hpp"
#include "host/measure/vcd_reader.hpp"

namespace hilt::measure {

/// The design's ports as signals: the inputs, the outputs, then any clock.
std::vector<Signal> port_signals(const Design& design);
/// Those, and then the shadow's variables.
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
};

/// What a waveform has beside its steps.
struct Irregularities {
    std::uint64_t gaps = 0;
    std::uint64_t doubtful_edges = 0;  ///< The clock went to or from x.
};

/// Leads the shadow through a waveform, and stops it at each step until `on_step` returns false.
Irregularities sample_steps(VcdReader& reader, const Interface& interface, Shadow& shadow,
                            const std::function<bool(const Sample&)>& on_step);

/// Which values the design saw of inputs that changed at the time of an edge.
enum class Reading : std::uint8_t { no_such_input, old_values, new_values, undecided };

/// Tells it from the recorded outputs, and failing that from the recorded registers.
Reading choose_reading(const Recording& recording, const Interface& interface, Shadow& shadow);

}  // namespace hilt::measure
