#pragma once

#include "hil/core/deadline.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// Do two netlists give the same outputs in every step of every test? Their unknown bits cannot be matched one by one,
/// so all of them take one value, which is free in each step.
Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline);

}  // namespace hilt
