#pragma once

// Compaction keeps the one pair that the search chose for each condition. Its tests may hold other pairs by chance,
// and so make a test needless that compaction thought essential.

#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/simulate/sequence.hpp"
#include "host/generate/mcdc/problem.hpp"

namespace hilt {

/// The suite without each test, in turn, that it can lose without losing a pair or a branch. Those that it has no
/// time to look at stay.
std::vector<Sequence> without_needless_tests(Problem& problem, std::vector<Sequence> suite, Criterion criterion,
                                             const Deadline& deadline);

}  // namespace hilt
