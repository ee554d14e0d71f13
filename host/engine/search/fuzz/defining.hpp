#pragma once

// A sketch takes registers that start unknown for 0, so its witnesses fail on a design that reads them unwritten. They
// hold if they begin with steps that write those registers, as a driver's first steps do.

#include <cstdint>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

/// Steps from power-up that leave many of the focused frontier's latches known, and rather 0 than 1.
Sequence defining_steps(const Frontier& frontier, const InputShape& shape, Random& random, const Deadline& deadline);

}  // namespace hilt::fuzz
