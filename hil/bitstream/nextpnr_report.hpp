#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hilt {

/// How many cells of one kind a netlist needs, and how many the chip has.
struct Usage {
    std::size_t used = 0;
    std::size_t available = 0;
};

/// The slowest path from one clock edge to another, each named as in `posedge link_clk`.
struct TimedPath {
    std::string from;
    std::string to;
    double nanoseconds = 0;
};

/// The usage of a kind of cell, such as ICESTORM_LC. The log has it even if placement fails.
std::optional<Usage> usage_in(std::string_view log, std::string_view kind);

/// The paths in the JSON of nextpnr's `--report`, but for those that start or end at a pin.
std::vector<TimedPath> paths_in(const std::string& report);

}  // namespace hilt
