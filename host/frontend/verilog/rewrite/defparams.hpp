#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Verilator takes no `defparam` through a generate loop, or for a parameter that the instance sets too. So each moves
/// into its instance's list of parameters, unless the text of that list would have to differ between instances.
void move_defparams(const Elaboration& design, Edits& edits);

}  // namespace hilt
