#pragma once

#include <vector>

#include "hil/core/error.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// A warning for each place and kind of the races that a step can have, in the order of their places.
std::vector<Diagnostic> race_warnings(const Netlist& netlist);

}  // namespace hilt
