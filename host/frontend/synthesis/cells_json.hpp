#pragma once

// Yosys's JSON for a whole core has tens of megabytes. A tree of it takes longer to build and to free than the netlist
// does, so the cells are taken from the parser's events.

#include "hil/core/files.hpp"
#include "host/frontend/synthesis/yosys.hpp"

namespace hilt {

/// The top module in a file of `write_json`, with its cells and wires in the order of their names.
Cells read_cells(const fs::path& file);

}  // namespace hilt
