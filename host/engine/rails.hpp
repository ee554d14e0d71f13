#pragma once

// Three-valued logic as ordinary logic. Each signal gets two rails, "known to be 1" and "known to be 0", so one
// simulator and one solver serve two-valued and three-valued questions alike. Logic that no unknown can reach is its
// own rail, and costs nothing.

#include <span>
#include <vector>

#include "host/engine/aig.hpp"

namespace hilt {

class Rails {
public:
    /// Adds rails for `roots`, and all that they depend on, to the graph. The inputs from `known_inputs` on are the
    /// unknown ones. No rail depends on them.
    ///
    /// With `any_start`, every latch that can change gets latches of its own for its rails. They are the graph's last
    /// ones, and a state in which they are all 0 is one of which nothing is known.
    Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots, bool any_start = false);

    /// True when `lit` is 1 whatever the unknown inputs are and were. It may be false even so, as for `x | !x`.
    [[nodiscard]] Lit surely(Lit lit) const { return surely_[lit.code()]; }
    /// Both rails of each literal.
    [[nodiscard]] std::vector<Lit> both(std::span<const Lit> lits) const;

private:
    std::vector<Lit> surely_;
};

}  // namespace hilt
