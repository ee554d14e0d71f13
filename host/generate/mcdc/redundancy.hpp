#pragma once

// Compaction keeps the one pair that the search chose for each condition. Its tests may hold other pairs by chance,
// and so make a test needless that compaction thought essential.

#include <vector>

#include "host/engine/simulate/sequence.hpp"
#include "host/generate/mcdc/problem.hpp"

namespace hilt {

/// The suite without each test, in turn, that it can lose without losing a pair or a branch.
std::vector<Sequence> without_needless_tests(Problem& problem, std::vector<Sequence> suite, Criterion criterion);

}  // namespace hilt
