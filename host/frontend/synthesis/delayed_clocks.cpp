#include "host/frontend/synthesis/delayed_clocks.hpp"

#include <unordered_set>
#include <vector>

namespace hilt {

void mark_delayed_clocks(Synthesised& copy, const std::set<std::string>& names) {
    std::unordered_set<Net> nets;
    for (const Wire& wire : copy.cells.wires) {
        if (names.contains(wire.name.substr(wire.name.rfind('.') + 1))) nets.insert(wire.nets.begin(), wire.nets.end());
    }
    Wiring& wiring = copy.wiring;
    Word delayed;
    for (const Lit stand_in : wiring.aig().inputs()) {
        if (!nets.contains(wiring.net_of(stand_in))) continue;
        // The latch of a gate is closed when the edge passes, so its own delay does not matter.
        const Lit driver = wiring.driver(stand_in);
        if (driver != unset && !wiring.bit_of(driver)) delayed.push_back(stand_in);
    }
    std::vector<bool> is_stored(wiring.aig().size());
    for (const Storage& bit : wiring.storage) is_stored[bit.value.node()] = bit.load != always;
    const std::vector<bool> reached = wiring.spread(delayed, is_stored);
    for (Trigger& trigger : wiring.triggers) trigger.is_delayed = reached[trigger.clock.node()];
}

}  // namespace hilt
