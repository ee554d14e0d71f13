#pragma once

#include <vector>

#include "host/engine/prove/any_step.hpp"
#include "host/engine/prove/samples.hpp"

namespace hilt {

/// Guesses at invariants, as clauses over latches that no sample breaks: which values small registers never have, and
/// which bits of control imply or exclude each other.
std::vector<Clause> mine_control(const Aig& aig, const Merges& merges, const Samples& samples, Budget& budget);

/// The same for counters and pointers: their ranges, their order, and which is the sum of two others.
std::vector<Clause> mine_words(const Aig& aig, const Merges& merges, const Samples& samples, Budget& budget);

}  // namespace hilt
