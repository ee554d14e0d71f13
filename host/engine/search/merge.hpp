#pragma once

// A test needs few of its input bits to reach its goals. Two tests whose needed bits do not conflict fit into one.

#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// Sequences from power-up that make true every goal that `tests` do. They are fewer and have fewer steps, or else they
/// are the same ones.
std::vector<Sequence> merge(const Aig& aig, std::vector<Sequence> tests, std::span<const Lit> goals,
                            const Deadline& deadline);

}  // namespace hilt
