#pragma once

// A queue that only a protocol can fill needs the same rare sequence dozens of times. The bits of a register, from the
// top down, make a slope that leads there.

#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/fuzz/census.hpp"
#include "host/engine/search/fuzz/slopes.hpp"

namespace hilt::fuzz {

/// Up and down some registers, and up the difference of two that are compared, for which it adds gates. Those that the
/// obstacles read weigh more, and some are climbed only while a rare part of an obstacle is true.
std::vector<Slope> slopes_of_registers(Aig& aig, std::span<const Word> registers, std::span<const Slope> obstacles,
                                       const Census& census, Random& random);

}  // namespace hilt::fuzz
