#pragma once

#include <set>
#include <string>

#include "host/frontend/synthesis/synthesised.hpp"

namespace hilt {

/// Marks the clock pins that lie behind combinational variables with these names, in any scope.
void mark_delayed_clocks(Synthesised& copy, const std::set<std::string>& names);

}  // namespace hilt
