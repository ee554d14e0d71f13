#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Yosys lacks `disable`. So each becomes a `return`, or a `break` out of a loop, which runs once if the source has
/// none there. Throws an input error for one that names no block around it.
void replace_disables(const Elaboration& design, Edits& edits);

}  // namespace hilt
