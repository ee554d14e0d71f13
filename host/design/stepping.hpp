#pragma once

// From wiring to a netlist: finds the clock, and builds the logic of one step.

#include <optional>

#include "host/design/copy.hpp"
#include "host/design/netlist.hpp"
#include "host/design/wiring.hpp"

namespace hilt {

/// The input that clocks the design, if any does. `given` is the user's choice, or empty. Throws an input error unless
/// all registers take the same edge of one input.
std::optional<Clock> find_clock(const Wiring& wiring, const Copies& copies, const std::string& given);

/// The point that a probe reports, by the key in its first 64 arguments. Its outcome and conditions follow them.
std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect);

Netlist build_netlist(const Wiring& wiring, const Copies& copies, const std::optional<Clock>& clock, PowerUp power_up);

}  // namespace hilt
