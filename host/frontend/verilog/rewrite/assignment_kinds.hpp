#pragma once

// Yosys takes no `<=` in an initial block, and no variable that one block assigns with both `=` and `<=`. People write
// both. Where the kind of an assignment makes no difference, it is changed. The rest is left for Yosys to refuse.

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

void unify_assignments(const Elaboration& design, Edits& edits);

}  // namespace hilt
