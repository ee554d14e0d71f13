#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Neither tool has settled the nets when it gives variables their first values. So where an `initial` block reads a
/// net that is tied to a constant, as vendors' flip-flops do, it gets that constant's expression.
void inline_constant_nets(const Elaboration& design, Edits& edits);

}  // namespace hilt
