#pragma once

// Small additions to the text, with which a two-state simulator shows what a four-state one would.

#include <string>

#include "host/design/testbench/simulation.hpp"

namespace hilt::bench {

/// Sets the `text` and the `unset` of a bench that has its `top`. `design` is the instance in it.
void prepare_text(const Simulation& simulation, const ast::InstanceSymbol& design, Bench& bench);

}  // namespace hilt::bench
