#pragma once

// A four-state simulator knows nothing of `--power-up zero`, so a testbench must set those registers itself.

#include <vector>

#include "host/model/design/boundary.hpp"
#include "host/model/design/options.hpp"

namespace hilt {

class Elaboration;

/// The four-state variables of `always` blocks that the options start at 0, in the order of their paths.
std::vector<Preset> presets_in(const Elaboration& design, const DesignOptions& options);

}  // namespace hilt
