#pragma once

// Most of the skew between the design's clocks lies in the routes from their flip-flops to their global buffers. To the
// placer those are no timed paths, so it lets them grow as long as the chip.

#include <string>

namespace hilt {

/// Yosys's JSON netlist of an iCE40 image, with the buffer of each of the design's clocks fixed where `placed` has it,
/// and that clock's flip-flop fixed beside it. `placed` is what nextpnr's `--write` gave for that netlist.
std::string with_clocks_pinned(const std::string& netlist, const std::string& placed);

}  // namespace hilt
