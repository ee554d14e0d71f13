#pragma once

// Steps know nothing of what lies between edges, so a replay may part from the simulation that was recorded. This logic
// follows every instant, and only what it and the replay both show earns coverage.

#include <algorithm>

#include "host/frontend/synthesis/stepping.hpp"
#include "host/model/design/design.hpp"
#include "host/run/waveform/vcd_reader.hpp"

namespace hilt::measure {

/// An instant's values begin with the netlist's inputs. The netlist's outputs follow in the next word: those of the
/// design, and then, in a further word, some of its variables. A waveform may order a variable's bits otherwise.
struct InstantLogic : InstantNetlist {
    /// The design must outlive it.
    explicit InstantLogic(const Design& measured);

    /// Whether the clock is at its active level, if that is known.
    [[nodiscard]] std::optional<bool> clock_in(std::span<const Ternary> values) const {
        const std::optional<bool> level = bit_of(values, clock_bit);
        return level ? std::optional(level == active_level) : std::nullopt;
    }
    /// Whether every reset is surely asserted.
    [[nodiscard]] bool holds_reset(std::span<const Ternary> values) const {
        return std::ranges::all_of(
            interface.resets, [&](const Reset& reset) { return bit_of(values, reset.offset) == reset.active_high; });
    }
    [[nodiscard]] std::size_t output_words() const { return sought.words - input_words; }
    /// Gives one of the netlist's own inputs a value.
    void set(std::span<Ternary> values, Control control, std::optional<bool> value) const {
        const std::size_t bit = clock_bit + control;
        Ternary& word = values[bit / 64];
        const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
        word = {(word.ones & ~mask) | (value == true ? mask : 0), (word.unknown & ~mask) | (value ? 0 : mask)};
    }

    const Design& design;
    const Interface& interface;
    std::size_t clock_bit;
    bool active_level;
    std::size_t input_words;
    Sought sought;
    std::vector<Signal> variables;
    std::vector<std::vector<std::size_t>> probes_of;  ///< By point.
    bool has_same_probes;                             ///< As the design's netlist. It may have more.
    Bits outputs;                                     ///< A mask of the design's.
    // Masks of the netlist's inputs.
    Bits inputs;               ///< The design's,
    Bits driven;               ///< with the clock,
    Bits loading;              ///< and those of them that latches and asynchronous resets read.
    bool loads_state = false;  ///< Those also read registers or latches.
};

}  // namespace hilt::measure
