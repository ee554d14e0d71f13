#pragma once

// To find latches and dead arms, Yosys keeps a list of the patterns that no label of a `case` has matched yet. That
// list can grow exponentially with the labels. It keeps none for a `case inside`, so that is what it gets to read.

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Only the copy for synthesis changes.
void rewrite_long_cases(const Elaboration& design, Edits& edits);

}  // namespace hilt
