#pragma once

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// To Yosys, each block that calls a static subroutine drives its variables. So functions are made automatic, and so
/// are the tasks that several blocks call. A variable that is read before it is written is then unknown.
void make_automatic(const Elaboration& design, Edits& edits);

}  // namespace hilt
