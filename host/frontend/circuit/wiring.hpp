#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "host/frontend/circuit/drawing.hpp"

namespace hilt::circuit {

/// An output of a block.
struct Source {
    BlockId block = 0;
    std::size_t output = 0;
};

/// A drawing with its sub-systems opened. Their input and output blocks are now gates of the operator `wire`.
struct Wiring {
    std::map<BlockId, Block> blocks;                          ///< With their full names.
    std::map<BlockId, std::map<std::string, Source>> inputs;  ///< By block and port. No source is a sub-system.
    std::map<BlockId, std::vector<BlockId>> outputs;          ///< Of each sub-system.
    std::vector<BlockId> order;  ///< The inputs first, and each other block after those that it follows within a step.
};

/// Throws an input error for a wire that cannot be, a port without one, or a cycle without a latch.
Wiring wire_up(const Drawing& drawing);

}  // namespace hilt::circuit
