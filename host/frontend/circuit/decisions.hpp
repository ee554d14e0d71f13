#pragma once

#include <cstddef>
#include <vector>

#include "host/frontend/circuit/circuit.hpp"
#include "host/model/design/points.hpp"

namespace hilt::circuit {

/// What is behind a decision.
struct Logic {
    std::vector<NetId> conditions;  ///< In the order that they are met, depth first. Each net is there once.
    Tree tree;
};

/// Walks back through boolean operators and wires, as far as the stops and components.
Logic logic_of(const Circuit& circuit, const Decision& decision);

}  // namespace hilt::circuit
