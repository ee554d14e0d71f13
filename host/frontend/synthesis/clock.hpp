#pragma once

// Finds the root clocks of a design's wiring. Any choice of roots is sound, since an ordinary input can clock too. A
// good one gives short tests, in which data never races its clock.

#include <vector>

#include "hil/core/interface.hpp"
#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

struct FoundClocks {
    std::vector<Clock> clocks;  ///< In the order of the ports, and complete with their rest bits.
    bool has_derived_clocks = false;
};

/// Those that the options name, and those that are inferred. Throws an input error for a name that is no clock's.
FoundClocks find_clocks(const Wiring& wiring, const DecisionTable& table, const DesignOptions& options);

/// The bit of each clock among the wiring's inputs.
std::vector<std::size_t> clock_inputs(const DecisionTable& table, const std::vector<Clock>& clocks);

}  // namespace hilt
