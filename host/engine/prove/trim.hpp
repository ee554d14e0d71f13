#pragma once

#include <span>
#include <vector>

#include "host/engine/prove/sat.hpp"

namespace hilt {

/// Leaves of `clauses` just those that rule out the goals, and those that keep them true by induction over `depth`
/// steps. The answer is whether a step can meet a goal, or break a clause that is needed. Unless it is no, all stay.
Answer trim_invariant(const Aig& aig, std::vector<Clause>& clauses, int depth, std::span<const Lit> goals,
                      const Deadline& deadline);

}  // namespace hilt
