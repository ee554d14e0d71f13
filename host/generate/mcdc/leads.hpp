#pragma once

// A search's graph has its own opening, and may have a clock that never rests. Somebody else's test must be put into
// those terms, or it would lead to other states than it did.

#include <span>
#include <vector>

#include "host/generate/mcdc/problem.hpp"

namespace hilt {

/// Inputs for the problem's graph that do what those of some tests did, as far as they keep to the assumptions.
std::vector<Sequence> leads_for(Problem& problem, std::span<const Sequence> tests);

}  // namespace hilt
