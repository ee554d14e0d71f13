#pragma once

// Three-valued logic as ordinary logic. Each signal gets two rails, "known to be 1" and "known to be 0", so one
// simulator and one solver serve two-valued and three-valued questions alike. Logic that no unknown can reach is its
// own rail, and costs nothing.

#include <functional>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/graph/aig.hpp"

namespace hilt {

class Rails {
public:
    /// Adds rails for `roots`, and all that they depend on, to the graph. The inputs from `known_inputs` on are the
    /// unknown ones. No rail depends on them.
    Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots);
    /// The same, where some latches are unknown at power-up, whatever their initial values say. It also finds
    /// the logic that an unknown input reaches only where it is not selected, and simplifies that.
    Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots, std::span<const Lit> unknown_at_first);
    /// For runs in which any input may be unknown. The rails go into the empty graph `to`, whose inputs are those of
    /// masked_inputs(). surely() still takes literals of `from`.
    Rails(const Aig& from, Aig& to, std::size_t known_inputs, std::span<const Lit> roots);

    /// True when `lit` is 1 whatever the unknown inputs are and were. It may be false even so, as for `x | !x`.
    [[nodiscard]] Lit surely(Lit lit) const { return surely_[lit.code()]; }
    /// Both rails of each literal.
    [[nodiscard]] std::vector<Lit> both(std::span<const Lit> lits) const;

private:
    /// Gives rails to the nodes that `roots` depend on, and that have none yet.
    void add_rails(const Aig& from, Aig& to, std::span<const Lit> roots, std::span<const Lit> unknown_at_first = {});

    std::vector<Lit> surely_;
};

/// The state of `to` that knows what `is_sure` does about the latches of `from`. `rail_of` gives their rails in `to`.
Bits carried_state(const Aig& from, const Aig& to, const std::function<Lit(Lit)>& rail_of,
                   const std::function<bool(Lit)>& is_sure);

/// The values of some inputs, and then which of them are `unknown`. That may be empty.
Bits masked_inputs(const Bits& inputs, const Bits& unknown);

}  // namespace hilt
