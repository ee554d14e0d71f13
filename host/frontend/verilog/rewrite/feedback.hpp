#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Once a combinational block has written a part of a variable, Verilator takes all that it reads of that variable for
/// its own, and does not run it again when another block changes the rest. So such a block gets a read at its start.
void expose_feedback(const Elaboration& design, Edits& edits);

}  // namespace hilt
