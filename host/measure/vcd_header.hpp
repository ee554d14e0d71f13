#pragma once

// The declarations of a VCD file: which scope is the design's, and which codes carry its signals.

#include <string>
#include <vector>

#include "host/measure/vcd_tokens.hpp"

namespace hilt::measure {

/// Something to read from a waveform, and its place among all of them.
struct Signal {
    std::string name;  ///< From the design's scope down.
    std::size_t width = 1;
    std::size_t offset = 0;
    bool is_port = true;  ///< Any other may be missing, and then stays unknown.
};

/// Bits that take the values of one code.
struct Destination {
    std::string code;
    std::size_t offset = 0;
    std::size_t width = 1;
};

struct VcdHeader {
    std::string writer;
    std::string scope;
    std::vector<Destination> destinations;
};

/// Reads up to the first value. An empty `scope` is inferred. Throws an input error unless just one has all ports.
VcdHeader read_header(VcdTokens& tokens, const std::vector<Signal>& signals, const std::string& scope);

}  // namespace hilt::measure
