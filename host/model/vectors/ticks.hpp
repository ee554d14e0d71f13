#pragma once

// What ticks in a step, as the cells of the column `clocks` spell it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "hil/core/clocking.hpp"
#include "hil/core/error.hpp"

namespace hilt::vectors {

/// What a cell lists.
struct Ticks {
    ClockSet pulses = 0;  ///< For a toggled clock, that is two edges.
    ClockSet rises = 0;
    ClockSet falls = 0;
    bool follows_periods = false;  ///< The clocks that have a period do whatever is next for them.

    [[nodiscard]] ClockSet named() const { return pulses | rises | falls; }
    friend bool operator==(const Ticks&, const Ticks&) = default;
};

/// An empty cell is a pulse of each clock that has no period, and the others follow theirs. Throws an input error at
/// `place` for what is no clock or is there twice, and for an edge of a pulsed clock.
Ticks read_ticks(std::string_view text, const Clocking& clocking, const Place& place);

/// The cell, without quotes, for a step in which these clocks tick while the pins in `levels` are high.
std::string ticks_text(const Clocking& clocking, ClockSet levels, ClockSet ticks, bool follows_periods = false);

/// Steps with the same inputs soon lead the clocks in a circle. So many of them meet all that `steps` would, and end in
/// the same place.
std::uint64_t without_circles(const Clocking& clocking, std::uint64_t steps);

/// Moves a ticker past some steps with these packed inputs, in a time that does not grow with their number.
void pass_steps(Ticker& ticker, const Clocking& clocking, std::span<const std::uint64_t> inputs, std::uint64_t steps);

}  // namespace hilt::vectors
