#pragma once

// Where values can go in a simulation, as data. What only decides whether or when a statement runs is left out: there a
// four-state simulator takes an unknown value for false, and passes nothing unknown on.

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/frontend/testbench/simulation.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"

namespace hilt::bench {

/// A signal's module and name. Instances, modports, virtual interfaces and clocking blocks then need no tracing.
using Key = std::pair<std::string_view, std::string_view>;
using Keys = std::set<Key>;

/// Stands for all expressions that can be unknown though their operands are known.
inline constexpr Key unknown_expression{"", "'x"};

struct Flows {
    std::map<Key, Keys> read_by_writers;  ///< From a signal to all that an assignment to it reads.
    /// From an output or inout port to what it is connected to.
    std::map<const ast::ValueSymbol*, Signals> outward;
    std::vector<const ast::ValueSymbol*> signals;  ///< All variables and nets,
    std::vector<const ast::ValueSymbol*> unset;    ///< and those that may hold no value at the end of time 0.
    Signals released;                              ///< A continuous driver of each can give `z`.
    Signals pulled;                                ///< Each has a pull-up, a pull-down or a driver with a strength.
};

Key key_of(const ast::Symbol& symbol);

/// The signals of which an assignment's target is a part, without the indices that select it.
Keys written_in(const ast::Expression& target);

Flows flows_in(const ast::Symbol& root);

/// `start`, and all that the edges lead to from there.
template <typename Node>
std::set<Node> reached_from(std::set<Node> start, const std::map<Node, std::set<Node>>& edges) {
    for (std::vector<Node> pending(start.begin(), start.end()); !pending.empty();) {
        const auto found = edges.find(pending.back());
        pending.pop_back();
        if (found == edges.end()) continue;
        std::ranges::copy_if(found->second, std::back_inserter(pending),
                             [&](const Node& node) { return start.insert(node).second; });
    }
    return start;
}

}  // namespace hilt::bench
