#pragma once

#include <set>
#include <string>

#include "hil/core/source_set.hpp"

namespace hilt {

/// The names, without their scopes, on the left of `<=` in blocks that wait for no edge. A simulator updates those
/// variables as late as it does registers, and no netlist shows that.
std::set<std::string> delayed_names(const SourceSet& sources);

}  // namespace hilt
