#include "host/frontend/synthesis/ticks.hpp"

#include <bit>

namespace hilt {

Word clock_ticks(Aig& aig, const Clocking& clocking, const AddLatch& add_latch) {
    const std::vector<Clock>& clocks = clocking.clocks();
    Word ticks;
    for (const Clock& clock : clocks) ticks.push_back(clock.rest ? !aig.inputs()[*clock.rest] : always);
    const std::vector<ClockSet>& table = clocking.table();
    if (table.empty()) return ticks;

    Word place;
    while (place.size() < std::bit_width(table.size() - 1)) place.push_back(add_latch());
    const Word zero = constant_word(0, place.size());
    const Lit is_last = equal(aig, place, constant_word(table.size() - 1, place.size()));
    const Lit advances = ticks[static_cast<std::size_t>(std::countr_zero(clocking.related()))];
    const Word next = chosen(aig, advances, chosen(aig, is_last, zero, sum(aig, place, zero, always)), place);
    for (std::size_t i = 0; i < place.size(); ++i) aig.set_next(place[i], next[i]);

    std::vector<Word> entries;
    entries.reserve(table.size());
    for (const ClockSet entry : table) entries.push_back(constant_word(entry | ~clocking.related(), clocks.size()));
    const Word due = selected(aig, std::move(entries), place);
    for (std::size_t i = 0; i < ticks.size(); ++i) ticks[i] = aig.both(ticks[i], due[i]);
    return ticks;
}

Lit opening_pause(Aig& aig, const std::vector<std::size_t>& rests, const AddLatch& add_latch) {
    if (rests.size() < 2) return rests.empty() ? never : aig.inputs()[rests.front()];
    Word earlier;
    Word so_far;
    for (const std::size_t rest : rests) {
        earlier.push_back(add_latch());
        so_far.push_back(aig.either(earlier.back(), !aig.inputs()[rest]));
    }
    const Lit pause = !aig.all(so_far);
    for (std::size_t i = 0; i < rests.size(); ++i) aig.set_next(earlier[i], aig.both(so_far[i], pause));
    return pause;
}

}  // namespace hilt
