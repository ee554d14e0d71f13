#pragma once

// From wiring to a netlist: the logic of one step.

#include <cstdint>

#include "hil/core/clocking.hpp"
#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/decision_table.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// What a netlist has: the steps that tests take, those as a simulator of the user's own source takes them, or every
/// settled behaviour from any power-up.
enum class Extent : std::uint8_t { steps, simulated, hardware };

Netlist build_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                      const DesignOptions& options, Extent extent);

}  // namespace hilt
