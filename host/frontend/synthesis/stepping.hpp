#pragma once

// From wiring to a netlist: the logic of one step.

#include <optional>

#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/copies.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// The point that a probe reports, by the key in its first 64 arguments. Its outcome and conditions follow them.
std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect);

/// Which statement of the user's starts a register at 0, if any: 0 if they all do, and else the number of a pattern.
std::optional<std::size_t> zero_statement(const DesignOptions& options, const std::string& top,
                                          const std::string& name);

/// What a netlist has: the steps that tests take, or every settled behaviour from any power-up.
enum class Extent : std::uint8_t { steps, hardware };

Netlist build_netlist(const Wiring& wiring, const Copies& copies, const std::optional<Clock>& clock,
                      const DesignOptions& options, Extent extent);

}  // namespace hilt
