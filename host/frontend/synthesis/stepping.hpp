#pragma once

// From wiring to a netlist: the logic of one step.

#include <optional>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/decision_table.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// The point that a probe reports, by the key in its first 64 arguments. Its outcome and conditions follow them.
std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect);

/// What a netlist has: the steps that tests take, those as a simulator of the user's own source takes them, or every
/// settled behaviour from any power-up.
enum class Extent : std::uint8_t { steps, simulated, hardware };

Netlist build_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                      const DesignOptions& options, Extent extent);

/// A netlist whose step is one instant: the design settles on its inputs, and then may take an edge.
struct InstantNetlist {
    /// Its inputs after the design's. If the last is unknown, so is every register from then on.
    enum Control : std::uint8_t { clock_level, takes_edge, inverts_state };

    Netlist netlist;
    Word held;                     ///< By register: as the instant begins,
    Word settled;                  ///< and as the design reads it.
    Word loads;                    ///< The controls and the data of latches and asynchronous resets.
    std::vector<bool> is_clocked;  ///< By probe.
};

InstantNetlist build_instant_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                                     const DesignOptions& options);

}  // namespace hilt
