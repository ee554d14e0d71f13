#pragma once

// A search ends with one witness for each goal, and they overlap almost entirely. Compaction builds a new suite. Each
// test starts as the deepest witness that is still needed, and SAT then extends it, a few steps at a time, each time
// towards as many of the remaining goals as fit into one step. Last, whatever no goal depends on is cut out,
// and tests are merged where their free bits allow.

#include <cstdint>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

struct Witnessed {
    Lit goal;
    Sequence witness;
};

/// Few and short sequences from power-up that make every goal true. Each is the only one to reach some goal, and ends
/// with a step that it needs. That much holds even if the deadline has passed. With `chain`, a witness is replayed at
/// the end of the last sequence wherever it still works from there, which gives longer sequences and fewer. See
/// InputShape for `cycle`.
std::vector<Sequence> compact(const Aig& aig, std::vector<Witnessed> goals, std::uint64_t seed,
                              const Deadline& deadline, bool chain = false, std::uint64_t cycle = 1);

}  // namespace hilt
