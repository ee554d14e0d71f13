#pragma once

// A transmitter on a shared wire wants to hear itself, and a reply must name the request. No random input does that
// for long, so some lanes have a port wired to a register of the same width that the design shows at its outputs.

#include <cstddef>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

struct Echo {
    std::size_t offset = 0;  ///< Of the input port.
    const Word* latches = nullptr;
};

/// All that are possible. They point into `registers`.
std::vector<Echo> echoes_of(const InputShape& shape, const Bits& is_read, std::span<const Word> registers);

}  // namespace hilt::fuzz
