#pragma once

// The declarations of a VCD file: which scope is the design's, and which codes carry its signals.

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "host/run/waveform/dumped_bits.hpp"
#include "host/run/waveform/vcd_tokens.hpp"

namespace hilt::measure {

/// In units of the file's timescale. Migen writes fractions.
struct Time {
    std::uint64_t whole = 0;
    std::uint32_t billionths = 0;

    friend auto operator<=>(const Time&, const Time&) = default;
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

struct VcdHeader {
    std::string writer;
    std::string timescale;  ///< As `10ps`. Empty if the file gives none.
    std::string scope;
    std::vector<Destination> destinations;
};

/// A time of a file with that timescale, in the largest unit that keeps it whole.
std::string time_text(Time time, const std::string& timescale);

/// Reads up to the first value. Throws an input error unless it can tell which scope is the design's.
VcdHeader read_header(VcdTokens& tokens, const Sought& sought);

}  // namespace hilt::measure
