#pragma once

// An initial block often clears a memory in a loop. Yosys takes time and a cell for each round of it, but reads one
// assignment to the whole array ten times as fast.

#include <set>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Only the copy for synthesis changes. Returns the loops that it no longer runs.
std::set<const syntax::SyntaxNode*> rewrite_memory_fills(const Elaboration& design, Edits& edits);

}  // namespace hilt
