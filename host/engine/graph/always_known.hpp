#pragma once

// Synthesis puts an `x` on each way through a process that the enclosing conditions rule out. So nearly every register
// reads an unknown input, though it never takes its value. Those need no rails, and their logic needs no such way.

#include <cstddef>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// By node: an equal literal that reads no unknown input, if three-valued logic surely knows the node in every step.
/// Otherwise `unset`. The inputs from `known_inputs` on are unknown, and so are the first values of `unknown_at_first`.
/// A latch stands for itself, and the caller must give it the image of its next value.
std::vector<Lit> always_known(Aig& aig, std::size_t known_inputs, std::span<const Lit> unknown_at_first);

}  // namespace hilt
