#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/run/waveform/vcd_reader.hpp"

namespace hilt::measure {

/// A part of a waveform.
struct Stretch {
    enum class Kind : std::uint8_t {
        recorded,  ///< A time with edges. Only its outputs are compared.
        follower,  ///< Edges before which the waveform shows nothing: at time 0, or after others of their time.
        between,   ///< No clock ticks, and the inputs move a latch, a derived clock or an asynchronous control.
        added,     ///< The waveform lacks it. It fills up an opening, or brings the clocks to where they stand there.
        gap,       ///< Stands for what was not dumped.
    };
    struct Step {
        Kind kind = Kind::recorded;
        bool is_in_opening = false;
        bool is_after_reset = false;
        Time time;
        ClockSet in_pulse = 0;    ///< The pulsed clocks with gates that were not surely at their idle level.
        std::size_t instant = 0;  ///< If it has happened.

        [[nodiscard]] bool has_happened() const { return kind != Kind::added && kind != Kind::gap; }
    };

    std::uint64_t number = 0;
    bool is_last = false;
    std::vector<Step> steps;
    std::size_t skipped = 0;      ///< So many of them come before the opening under a stated reset.
    std::vector<Ternary> values;  ///< For each step: its inputs, and the other signals as they stood before it.
    /// For each instant, the inputs of the InstantLogic: without and with what changed at the time of an edge.
    std::vector<Ternary> before;
    std::vector<Ternary> after;
};

}  // namespace hilt::measure
