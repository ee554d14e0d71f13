#pragma once

// Code that only a simulator can run, such as a log file, a time stamp or a covergroup, and all that depends on it.
// It is taken out of both copies, provided that none of it reaches a port.

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// The pieces to take out. Throws an input error if a port depends on one.
DebugCode find_debug_code(const Elaboration& design);

/// The edits that take them out.
Edits without_debug_code(const Elaboration& design);

}  // namespace hilt
