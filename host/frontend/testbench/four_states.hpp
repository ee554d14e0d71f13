#pragma once

// Small additions to the text, with which a two-state simulator shows what a four-state one would.

#include <string>

#include "host/frontend/testbench/simulation.hpp"

namespace hilt::bench {

/// Sets the texts, the `unset` and the `dependence` of a bench that has its `top`. `design` is the instance in it. Its
/// registers are filled only if they all `start_unknown`.
void prepare_text(const Simulation& simulation, const ast::InstanceSymbol& design, const Elaboration& measured,
                  bool start_unknown, Bench& bench);

}  // namespace hilt::bench
