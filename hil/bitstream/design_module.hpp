#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/error.hpp"

namespace hilt {

/// A root clock on its global net, which has one pulse in each step where it ticks.
struct ClockNet {
    std::string name;                 ///< The user's, for messages.
    Place place;                      ///< Of something that it clocks.
    std::optional<std::size_t> rest;  ///< As in Clock.
    std::vector<bool> turns;          ///< If it is related to others: whether it ticks, by entry of their table.
};

/// A design as it goes into an FPGA: one Verilog-2005 module, with an initial value for every register.
///
///     module hilt_design (input [C-1:0] clock_i, ticks_i, input [I-1:0] inputs_i,
///                         output [O-1:0] outputs_o, output [P-1:0] probes_o);
///
/// The rising edges are the active ones, and `ticks_i` says which of them will end the present step. A port whose width
/// here is 0 has one unused bit there.
struct DesignModule {
    std::string top;  ///< The user's name for it, for messages.
    std::string verilog;
    Bits idle_inputs;  ///< What it must see until its first step, so that no reset acts early. I is their width.
    std::size_t output_width = 0;
    std::size_t probe_width = 0;
    std::vector<ClockNet> clocks = std::vector<ClockNet>(1);  ///< At least one. C is their number.
    bool rewinds = false;  ///< Its clocks have state, and its top input bit is a Mark::rewind.
};

}  // namespace hilt
