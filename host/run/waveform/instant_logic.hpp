#pragma once

// A test starts at power-up and says of each clock whether it ticks. A waveform may have gaps, edges that are not sure,
// and steps that its test leaves out. This logic follows all of that, and where it parts from the replay, only what
// both show earns coverage.

#include <algorithm>
#include <map>

#include "hil/core/clocking.hpp"
#include "host/engine/graph/words.hpp"
#include "host/model/design/design.hpp"
#include "host/run/waveform/vcd_reader.hpp"

namespace hilt::measure {

/// The netlist of a simulator's steps, with further inputs and outputs. An instant's values begin with its inputs: the
/// design's, the pins of the clocks, which it does not read, and the controls. Its outputs follow in the next word:
/// those of the design, and then, in a further word, some of its variables. A waveform may order a variable's bits
/// otherwise.
struct InstantLogic {
    /// The levels of the clocks, and their place in their table, go on regardless.
    enum Control : std::uint8_t {
        holds,    ///< The step leaves the state as it was.
        inverts,  ///< If this is unknown, so is all state after the step. It is never 1.
    };

    /// The design must outlive it.
    explicit InstantLogic(const Design& measured);

    /// The toggled clocks that are high and the pulsed ones that are active, and those that are unknown.
    [[nodiscard]] Ternary clocks_in(std::span<const Ternary> values) const;
    /// Whether every reset is surely asserted.
    [[nodiscard]] bool holds_reset(std::span<const Ternary> values) const {
        return std::ranges::all_of(
            interface.resets, [&](const Reset& reset) { return bit_of(values, reset.offset) == reset.active_high; });
    }
    [[nodiscard]] std::size_t output_words() const { return sought.words - input_words; }
    void set(std::span<Ternary> values, Control control, std::optional<bool> value) const;
    /// Those of a step in which every port is unknown.
    [[nodiscard]] std::vector<Ternary> unknown_inputs() const;
    /// Makes inputs those of a step that only settles.
    void make_idle(std::span<Ternary> values) const;

    const Design& design;
    const Interface& interface;
    Clocking clocking;
    std::size_t first_pin;  ///< Among the inputs.
    Netlist netlist;
    bool is_like_design = true;  ///< No simulator can part from the design's own netlist.
    bool starts_unknown = true;  ///< No register has a first value.
    Word held;                   ///< The design's registers, as a step begins.
    Word settled;                ///< By latch: its next value in a step that only settles.
    std::size_t input_words = 0;
    Sought sought;
    std::vector<Signal> variables;
    std::vector<std::vector<std::size_t>> probes_of;  ///< By point.
    /// By point: the pulsed clocks of whose gates it is a part. A step samples it as if they were not active.
    std::vector<ClockSet> gated_by;
    ClockSet gated = 0;           ///< All of those.
    bool has_same_probes = true;  ///< As the design's netlist. It may have more.
    Bits outputs;                 ///< A mask of the design's.
    // Masks of the netlist's inputs.
    Bits inputs;   ///< The design's ports,
    Bits driven;   ///< with the clocks,
    Bits loading;  ///< and those ports that can change the state while no clock ticks.
    Bits rests;

private:
    /// Returns the design's variables, as they are once the inputs have settled.
    std::map<std::string, Word> build(const Netlist& steps);
};

}  // namespace hilt::measure
