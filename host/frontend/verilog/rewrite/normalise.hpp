#pragma once

// Simulators and synthesis tools read some constructs differently. Both copies of the design are edited so that Yosys
// and Verilator cannot disagree on them.

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// The edits. Where they may matter to the user, it adds to the warnings of `table`; memory images that the design
/// loads are added to its files.
Edits normalise(const Elaboration& design, DecisionTable& table);

}  // namespace hilt
