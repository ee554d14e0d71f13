#pragma once

#include <cstdint>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// The latches that a simulator carries, by register and in words of at most 64 bits. A latch of no register is in
/// none.
std::vector<Word> registers_of(const Simulator& simulator);

/// A register's value in a state, which has a bit for each latch of the graph.
std::uint64_t value_in(const Bits& state, const Aig& aig, const Word& latches);

}  // namespace hilt
