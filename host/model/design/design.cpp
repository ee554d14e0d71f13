#include "host/model/design/design.hpp"

#include "hil/core/clocking.hpp"

namespace hilt {

SourceSet Design::for_simulation(Variant variant) const {
    return sources[variant].for_simulation(table, Clocking(interface));
}

std::vector<Port> DecisionTable::packed(bool inputs, const std::string& clock) const {
    std::vector<Port> result;
    std::size_t offset = 0;
    for (const TopPort& port : ports) {
        if (port.is_input != inputs || port.name == clock) continue;
        result.push_back({port.name, port.width, offset, port.is_signed});
        offset += port.width;
    }
    return result;
}

}  // namespace hilt
