#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// Edits the blocks that wait for edges, so that Yosys and Verilator both make of them what hardware is: a first level
/// at power-up is no edge, and an asynchronous control acts for as long as it stands. May add to the table's warnings.
void unify_events(const Elaboration& design, DecisionTable& table, Edits& edits);

}  // namespace hilt
