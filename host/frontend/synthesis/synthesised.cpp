#include "host/frontend/synthesis/synthesised.hpp"

#include <limits>

#include "host/frontend/synthesis/gate_limit.hpp"
#include "host/frontend/synthesis/implied_zeros.hpp"

namespace hilt {
namespace {

/// The first rules leave every block to Yosys, whose multiplexers are unknown in a few more cases.
Cells cells_of(const Design& design, const SourceSet& sources, Amendments amendments) {
    if (design.has_first_rules) return synthesise(sources, std::numeric_limits<std::size_t>::max());
    Cells cells = synthesise(sources, usual_branches, amendments);
    limit_gates(cells, sources);
    return cells;
}

}  // namespace

Synthesised::Synthesised(const Design& design, Variant variant, bool deviates)
    : sources(design.for_synthesis(variant)),
      amendments{&design.sources[variant], deviates},
      cells(without_implied_zeros(cells_of(design, sources, amendments), design.sources[variant])),
      wiring(cells, sources, design.has_first_rules) {}

}  // namespace hilt
