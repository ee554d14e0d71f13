#pragma once

// `unique`, `priority`, `full_case` and `parallel_case`. The copies run such a statement as a plain one. Unless its
// labels alone keep the promise, the copy for synthesis marks it, so that proofs can allow for other hardware.

#include <span>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Marks the statements in the roots, and warns of them.
void mark_promises(const Elaboration& design, std::span<const ast::Symbol* const> roots, DecisionTable& table,
                   Edits& edits);

}  // namespace hilt
