#pragma once

#include "host/model/design/options.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// Runs slang on the sources. Throws an input error if they have one. Both copies hold the options' predicates, if
/// there are any; `rising` is then the active edge of the options' clock.
ProbedDesign read_verilog(const DesignOptions& options, bool rising = true);

}  // namespace hilt
