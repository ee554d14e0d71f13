#pragma once

// The logic that a testbench runs must be the logic that is measured.

#include "host/frontend/testbench/simulation.hpp"

namespace hilt::bench {

/// Throws an input error if `instance` differs from the `measured` design in its text or its parameters, or if anything
/// but the design itself writes one of its signals. Code that only a simulator sees may read them, and may give
/// them their first values.
void require_same_logic(const Simulation& simulation, const ast::InstanceSymbol& instance, const Elaboration& measured);

}  // namespace hilt::bench
