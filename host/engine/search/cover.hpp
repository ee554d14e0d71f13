#pragma once

// The first suite is made of the witnesses as they are. The deepest are played side by side, and most other goals fall
// to them on the way, so most witnesses are never looked at. Each goal that is left, the deepest first, lengthens the
// test which needs the fewest further steps for it.

#include <span>

#include "host/engine/search/compact.hpp"
#include "host/engine/search/suite.hpp"

namespace hilt {

/// Fills an empty suite so that it reaches all its goals, which have these witnesses. Past the deadline it plays only
/// for a moment more, and then takes each witness that is still needed and does not begin another.
void cover(WorkingSuite& suite, std::span<const Witnessed* const> witnesses);

}  // namespace hilt
