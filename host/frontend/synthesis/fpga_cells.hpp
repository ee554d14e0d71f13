#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/frontend/synthesis/clock_enables.hpp"

namespace hilt {

/// Makes the copy's cells, in the editor's module, into what an FPGA has. All that is clocked takes the rising edge of
/// its root's bit of a new port, `hilt_clocks`. The probes' cells go. Throws an input error for a memory that two roots
/// write.
void adapt_cells(const Synthesised& copy, const Clocking& clocking, const ClockEnables& enables, ModuleEditor& editor,
                 nlohmann::json& cells);

}  // namespace hilt
