#pragma once

// Cuts and grafts keep the steps that the search happened on, and those reach one goal here and another there. SAT can
// choose a step that reaches many at once. So the suite is built anew: each test is the way to the deepest goal that is
// left, and SAT extends it, a few steps at a time, towards as many others as fit into one step.

#include <cstdint>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/suite.hpp"

namespace hilt {

/// Fills an empty suite so that it reaches all goals that `old` does. After about `budget` work, or at the deadline,
/// it takes the old tests for the rest.
void rebuild(WorkingSuite& suite, const WorkingSuite& old, std::uint64_t budget, Random& random);

}  // namespace hilt
