#pragma once

#include "hil/core/deadline.hpp"
#include "host/design/netlist.hpp"
#include "host/engine/sat.hpp"

namespace hilt {

/// Do two netlists give the same outputs, unknown bits included, in every step of every test? Registers of the same
/// name are taken to correspond, and ABC must prove that too; so `no` can also mean that they do not.
Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline);

}  // namespace hilt
