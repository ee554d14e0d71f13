#pragma once

// Synthesis gives a latch or an asynchronous load one enable and one value, and that value reads the enable's own
// sources: `open ? d : x`, or `!clear` beside `clear || set`. Taken so, every closing would look like a race.

#include <unordered_map>
#include <utility>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

/// The trees of multiplexers in front of storage.
class Multiplexers {
public:
    /// Both must outlive it.
    Multiplexers(const Cells& cells, CellBuilder& builder) : cells_(cells), builder_(builder) {}

    /// The tree that drives `root`, with `image` wherever it chooses `leaf`. With `unset`, those choices are left out,
    /// and the result is `unset` if it has no others.
    Lit replaced(Net root, Net leaf, Lit image);

private:
    Lit replaced(Net net, int depth);

    const Cells& cells_;
    CellBuilder& builder_;
    bool is_indexed_ = false;
    std::unordered_map<Net, std::pair<const Cell*, std::size_t>> drivers_;
    std::unordered_map<Net, Lit> images_;
};

/// Sets Storage::controls for the flip-flops. The graph is the wiring's own.
void find_controls(Aig& aig, Wiring& wiring);

}  // namespace hilt
