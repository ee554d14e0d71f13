#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/graph/words.hpp"

namespace hilt {

/// The latches that `is_wanted` accepts, by register and in words of at most 64 bits. A latch of no register is in
/// none.
std::vector<Word> registers_of(const Aig& aig, const std::function<bool(Lit)>& is_wanted);

/// A register's value in a state, which has a bit for each latch of the graph.
std::uint64_t value_in(const Bits& state, const Aig& aig, const Word& latches);

}  // namespace hilt
