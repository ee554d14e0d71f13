#pragma once

// In how many of the known states each signal is true. What has never been true tells where the search is stuck, and
// what is seldom true tells which part of a condition is the hard one.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"
#include "host/engine/search/state.hpp"

namespace hilt::fuzz {

class Census {
public:
    /// Counts the steps of more states, for the nodes that `cone` marks. It must mark no node that an earlier one left
    /// out.
    void add(const Aig& aig, const std::vector<bool>& cone, std::span<const StateRef> states);

    [[nodiscard]] std::uint32_t count(Lit lit) const {
        return lit.negated() ? states_ - counts_[lit.node()] : counts_[lit.node()];
    }
    [[nodiscard]] bool has_seen(Lit lit) const { return count(lit) != 0; }
    /// The size of the graph that it has counted.
    [[nodiscard]] std::size_t nodes() const { return counts_.size(); }

private:
    std::vector<std::uint32_t> counts_;  ///< By node.
    std::uint32_t states_ = 0;
};

}  // namespace hilt::fuzz
