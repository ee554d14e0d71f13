#pragma once

#include <cstddef>
#include <string>

#include "hil/core/bits.hpp"

namespace hilt {

/// A design as it goes into an FPGA: one Verilog-2005 module, with an initial value for every register.
///
///     module hilt_design (input clock_i, input [I-1:0] inputs_i, output [O-1:0] outputs_o, output [P-1:0] probes_o);
///
/// The rising edge is the active one. A port whose width here is 0 has one unused bit there.
struct DesignModule {
    std::string top;  ///< The user's name for it, for messages.
    std::string verilog;
    Bits idle_inputs;  ///< What it must see until its first step, so that no reset acts early. I is their width.
    std::size_t output_width = 0;
    std::size_t probe_width = 0;
};

}  // namespace hilt
