#pragma once

// What Ticker does for one test, as logic.

#include <functional>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/engine/graph/words.hpp"

namespace hilt {

/// Adds a latch that starts at 0.
using AddLatch = std::function<Lit()>;

/// By clock: it ticks in this step. The graph has the design's packed inputs first.
Word clock_ticks(Aig& aig, const Clocking& clocking, const AddLatch& add_latch);

/// As Netlist::pause, for the rest bits at these offsets.
Lit opening_pause(Aig& aig, const std::vector<std::size_t>& rests, const AddLatch& add_latch);

}  // namespace hilt
