#include "host/model/design/design.hpp"

#include <algorithm>

#include "hil/core/clocking.hpp"

namespace hilt {

SourceSet Design::for_simulation(Variant variant) const {
    return sources[variant].for_simulation(table, Clocking(interface));
}

std::vector<Port> DecisionTable::packed(bool inputs, const std::vector<Clock>& clocks) const {
    std::vector<Port> result;
    std::size_t offset = 0;
    for (const TopPort& port : ports) {
        if (port.is_input != inputs || std::ranges::count(clocks, port.name, &Clock::name) != 0) continue;
        if (faults && &port == &ports.back()) offset = std::max(offset, Interface{.clocks = clocks}.input_width());
        result.push_back({port.name, port.width, offset, port.is_signed});
        offset += port.width;
    }
    return result;
}

}  // namespace hilt
