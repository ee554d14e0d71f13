#pragma once

// How many conditions of an evaluation would have to change for it to be another that is wanted. One pass up the tree
// and one down give that for every outcome and every half at once.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/evidence/report/approach.hpp"

namespace hilt::nearest {

/// An outcome; or, with a `condition`, a half of a pair, for which all conditions must be known.
struct Demand {
    bool outcome = true;
    std::optional<std::uint32_t> condition;
    bool value = false;

    friend bool operator==(const Demand&, const Demand&) = default;
};

class Distances {
public:
    /// More than any distance that changes can make up.
    static constexpr std::uint32_t far = 1U << 28U;

    /// By condition and value: what it costs to change it to that.
    using Prices = std::vector<std::array<std::uint32_t, 2>>;

    /// The tree must have nodes, and outlive it. No price may be 0, or more than `far`.
    Distances(const Tree& tree, Prices prices);

    /// Takes an evaluation, with its unknown conditions left out of `care`.
    void take(const Masked& conditions);
    [[nodiscard]] std::uint32_t to(const Demand& demand) const;
    /// Changes that together meet the demand. There may be none to be had if the tree shares logic.
    [[nodiscard]] std::optional<std::vector<Lack>> lacks(const Demand& demand) const;

private:
    /// The cheapest way for a node to decide the outcome.
    struct Path {
        std::uint32_t cost = far;
        std::uint32_t parent = 0;
        bool is_parent_inverted = false;
        bool sibling_value = false;
    };

    [[nodiscard]] std::uint32_t cost(std::uint32_t node, bool value) const { return costs_[node][value ? 1 : 0]; }
    [[nodiscard]] std::uint32_t cost_of(const Tree::Node& node, bool value) const;
    /// The value of the left operand in the cheapest way to give an exclusive or this value.
    [[nodiscard]] bool left_of_exclusion(const Tree::Node& node, bool value) const;
    void descend(std::uint32_t index, bool is_inverted);
    /// Adds to `wanted` the conditions that give a node a value.
    void require(std::uint32_t index, bool value, Masked& wanted, std::vector<bool>& is_done) const;

    const Tree* tree_;
    Prices prices_;
    std::vector<std::uint32_t> leaves_;  ///< By condition.
    Masked conditions_;
    std::uint32_t of_unknowns_ = 0;                    ///< The price of making all conditions known.
    std::vector<std::array<std::uint32_t, 2>> costs_;  ///< By node and value.
    std::vector<std::array<Path, 2>> paths_;           ///< By node, and by whether the outcome is its negation.
};

}  // namespace hilt::nearest
