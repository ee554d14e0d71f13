#pragma once

// The declarations of a VCD file: which scope is the design's, and which codes carry its signals.

#include <functional>
#include <string>
#include <vector>

#include "host/run/waveform/vcd_tokens.hpp"

namespace hilt::measure {

/// Something to read from a waveform, and its place among all of them.
struct Signal {
    std::string name;  ///< From the design's scope down.
    std::size_t width = 1;
    std::size_t offset = 0;
    bool is_port = true;   ///< Any other may be missing, and then stays unknown.
    bool ascends = false;  ///< As `[0:7]`.
};

/// An instance of the design.
struct Sought {
    std::string module;
    std::vector<Signal> signals;
    std::size_t words = 1;  ///< An instant has at least so many.
    std::string scope;      ///< Inferred if empty.
    /// Hears of each scope and variable below a `scope` that is given: its path without the unnamed generate blocks,
    /// and its width, which is 0 for a scope.
    std::function<void(const std::string&, std::size_t)> on_name;
};

/// Bits that take the values of one code.
struct Destination {
    std::string code;
    std::size_t offset = 0;
    std::size_t width = 1;
};

struct VcdHeader {
    std::string writer;
    std::string timescale;  ///< As `10ps`. Empty if the file gives none.
    std::string scope;
    std::vector<Destination> destinations;
};

/// A time of a file with that timescale, in the largest unit that keeps it whole.
std::string time_text(std::uint64_t time, const std::string& timescale);

/// Reads up to the first value. Throws an input error unless it can tell which scope is the design's.
VcdHeader read_header(VcdTokens& tokens, const Sought& sought);

}  // namespace hilt::measure
