#pragma once

#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Those of the latches that depend on none of the others, in any step. Of some that depend only on each other it gives
/// one.
std::vector<Lit> first_causes(const Aig& aig, std::span<const Lit> latches);

}  // namespace hilt
