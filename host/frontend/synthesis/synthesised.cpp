#include "host/frontend/synthesis/synthesised.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "host/frontend/synthesis/gate_limit.hpp"

namespace hilt {
namespace {

Cells without_implied_zeros(Cells cells, const Copy& copy) {
    if (!copy.implies_first_values()) return cells;
    // A net may have several names, and Yosys puts its initial value on any of them.
    std::map<Net, bool> nets;
    for (const Wire& wire : cells.wires) {
        const std::optional<bool> written = copy.has_written_first_value(wire.name);
        for (const Net net : written ? wire.nets : std::vector<Net>()) nets[net] = nets[net] || *written;
    }
    for (Wire& wire : cells.wires) {
        for (std::size_t i = 0; i < std::min(wire.nets.size(), wire.initial.size()); ++i) {
            const auto found = nets.find(wire.nets[i]);
            if (found != nets.end() && !found->second) wire.initial[wire.initial.size() - 1 - i] = 'x';
        }
    }
    for (Cell& cell : cells.cells) {
        if (cell.type == "$mem_v2" && copy.has_written_first_value(cell.name) == false) cell.parameters["INIT"] = "";
    }
    return cells;
}

/// The first rules leave every block to Yosys, whose multiplexers are unknown in a few more cases.
Cells cells_of(const Design& design, const SourceSet& sources) {
    if (design.has_first_rules) return synthesise(sources, std::numeric_limits<std::size_t>::max());
    Cells cells = synthesise(sources);
    limit_gates(cells, sources);
    return cells;
}

}  // namespace

Synthesised::Synthesised(const Design& design, Variant variant)
    : sources(design.for_synthesis(variant)),
      cells(without_implied_zeros(cells_of(design, sources), design.sources[variant])),
      wiring(cells, sources, design.has_first_rules) {}

}  // namespace hilt
