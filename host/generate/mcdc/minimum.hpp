#pragma once

// Without state, a suite is just a set of vectors, and the smallest one can be asked for outright: SAT gets k copies of
// the logic, which together must meet every objective, and k comes down until that fails.

#include "host/engine/simulate/sequence.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/generate/mcdc/problem.hpp"

namespace hilt {

/// Vectors that meet the same objectives as `suite` does, and are no more in number. The graph has no latches. The
/// result is the minimum unless the design is large or the solver's limits are hit.
Sequence fewest_vectors(Problem& problem, const Objectives& objectives, Criterion criterion, Sequence suite,
                        const Deadline& deadline);

}  // namespace hilt
