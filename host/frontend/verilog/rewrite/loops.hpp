#pragma once

#include <span>

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Makes a `for` that Yosys can unroll of each loop in the `roots`, which are instances and subroutines. Verilator
/// ends a loop only by its own test, so a bound that was too low would show as a disagreement.
void bound_loops(const Elaboration& design, std::span<const ast::Symbol* const> roots, Edits& edits);

}  // namespace hilt
