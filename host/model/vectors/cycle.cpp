#include "host/model/vectors/cycle.hpp"

#include <algorithm>
#include <vector>

#include "hil/core/clocking.hpp"
#include "hil/core/opening.hpp"

namespace hilt {

Bits rest_bits(const Interface& interface) {
    Bits bits(interface.input_width());
    for (const std::size_t offset : interface.rests()) bits.set(offset, true);
    return bits;
}

Cycle::Cycle(const Interface& interface) : resting_(rest_bits(interface)) {
    for (const Clock& clock : interface.clocks) {
        if (!clock.is_toggled || clock.period != 0 || !clock.rest) continue;
        steps_ = 2;
        resting_.set(*clock.rest, false);
    }
}

std::uint64_t steps_to_meet_every_edge(const Interface& interface) {
    const Clocking clocking(interface);
    const std::vector<ClockSet>& table = clocking.table();
    std::uint64_t most = Cycle(interface).steps();
    for (std::size_t clock = 0; clock < interface.clocks.size(); ++clock) {
        const std::size_t ticks_in_cycle = interface.clocks[clock].is_toggled ? 2 : 1;
        std::vector<std::uint64_t> places;
        for (std::size_t place = 0; place < 2 * table.size(); ++place) {
            if ((table[place % table.size()] & clock_bit(clock)) != 0) places.push_back(place);
        }
        for (std::size_t i = ticks_in_cycle; i < places.size(); ++i)
            most = std::max(most, places[i] - places[i - ticks_in_cycle]);
    }
    return most;
}

std::uint64_t steps_before_opening_ends(const Test& test, const Interface& interface) {
    OpeningCount count(interface);
    for (auto row = test.rows.begin(); row != test.rows.end() && !count.is_over(); ++row)
        count.take(row->inputs.words(), row->repeat);
    return count.steps();
}

}  // namespace hilt
