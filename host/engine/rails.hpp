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
    Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots);

    /// True when `lit` is 1 whatever the unknown inputs are and were. It may be false even so, as for `x | !x`.
    [[nodiscard]] Lit surely(Lit lit) const { return surely_[lit.code()]; }

private:
    std::vector<Lit> surely_;
};

}  // namespace hilt
