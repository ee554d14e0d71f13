#pragma once

#include <span>

#include "hil/core/interface.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// Runs slang on the sources. Throws an input error if they have one. Both copies hold the options' predicates, if
/// there are any; `clocks` must then be the design's.
ProbedDesign read_verilog(const DesignOptions& options, std::span<const Clock> clocks = {});

}  // namespace hilt
