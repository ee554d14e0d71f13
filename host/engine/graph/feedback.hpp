#pragma once

#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Those of the latches that depend on none of the others, in any step. Of some that depend only on each other it gives
/// one.
std::vector<Lit> first_causes(const Aig& aig, std::span<const Lit> latches);

/// The latches in a cone whose next values read themselves and no other latch, as those of a memory with ports at the
/// inputs do.
std::vector<Lit> lone_latches(const Aig& aig, const std::vector<bool>& cone);

}  // namespace hilt
