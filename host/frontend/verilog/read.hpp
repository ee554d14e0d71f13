#pragma once

#include <span>

#include "hil/core/interface.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// Runs slang on the sources. Throws an input error if they have one. Both copies hold the options' predicates, if
/// there are any; `clocks` must then be the design's.
ProbedDesign read_verilog(const DesignOptions& options, std::span<const Clock> clocks = {});

/// The same for the options' clocks, all with one active edge.
inline ProbedDesign read_verilog(const DesignOptions& options, bool rising) {
    std::vector<Clock> clocks;
    for (const GivenClock& clock : options.clocks) clocks.push_back({.name = clock.name, .rising = rising});
    return read_verilog(options, clocks);
}

}  // namespace hilt
