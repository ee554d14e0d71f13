#pragma once

// The delays that nextpnr writes with `--sdf`. It puts one entry on a line, and nothing more of the format is read.

#include <string>
#include <vector>

namespace hilt {

/// A time between two pins, each named `cell/PORT`.
struct Arc {
    std::string from;
    std::string to;
    double nanoseconds = 0;
};

struct Delays {
    std::vector<Arc> paths;     ///< Along wires, and through logic and buffers.
    std::vector<Arc> launches;  ///< From a register's clock to its output.
    std::vector<Arc> holds;     ///< From a register's clock to an input: how long that must stay.
};

/// Throws a tool error for an entry that it cannot read, or if there are no registers.
Delays delays_in(const std::string& sdf);

}  // namespace hilt
