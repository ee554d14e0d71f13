#pragma once

#include <array>
#include <utility>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// A multiplexer: the select, and the values for true and for false.
using Choice = std::array<Lit, 3>;

/// The multiplexer that a gate and its operands make. Any other gate selects by its left operand, with a constant for
/// false.
inline Choice choice_at(const Aig& aig, Lit gate) {
    const Aig::Node& node = aig.node(gate);
    const Aig::Node& left = aig.node(node.left);
    const Aig::Node& right = aig.node(node.right);
    if (node.left.negated() && node.right.negated() && left.kind == Aig::Kind::gate && right.kind == Aig::Kind::gate) {
        for (const auto& [select, taken] : {std::pair(left.left, left.right), std::pair(left.right, left.left)}) {
            if (right.left == !select) return {select, taken ^ !gate.negated(), right.right ^ !gate.negated()};
            if (right.right == !select) return {select, taken ^ !gate.negated(), right.left ^ !gate.negated()};
        }
    }
    return {node.left, node.right ^ gate.negated(), Lit::constant(gate.negated())};
}

}  // namespace hilt
