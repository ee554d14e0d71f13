#include "host/frontend/circuit/decisions.hpp"

#include <map>
#include <set>

namespace hilt::circuit {
namespace {

/// Adds the nodes of an operator, and returns the last.
std::uint32_t add_operator(Tree& tree, Op op, const std::vector<std::uint32_t>& operands) {
    using enum Tree::Op;
    const auto negated = [&](std::uint32_t node) { return tree.add({negation, node}); };
    std::uint32_t node = operands[0];
    if (op == Op::negation) return negated(node);
    if (op == Op::iff) return negated(tree.add({exclusion, node, operands[1]}));
    if (op == Op::implies) return tree.add({disjunction, negated(node), operands[1]});
    if (op == Op::ite) {
        const std::uint32_t chosen = tree.add({conjunction, node, operands[1]});
        return tree.add({disjunction, chosen, tree.add({conjunction, negated(node), operands[2]})});
    }
    const Tree::Op chain = op == Op::conjunction ? conjunction : op == Op::disjunction ? disjunction : exclusion;
    for (std::size_t i = 1; i < operands.size(); ++i) node = tree.add({chain, node, operands[i]});
    return node;
}

}  // namespace

Logic logic_of(const Circuit& circuit, const Decision& decision) {
    std::set<NetId> stops(decision.stops.begin(), decision.stops.end());
    stops.erase(decision.net);

    struct Visit {
        NetId net = 0;
        std::vector<std::uint32_t> operands;  ///< The nodes of those that are done.
    };
    Logic logic;
    std::map<NetId, std::uint32_t> nodes;
    std::vector<Visit> path{{decision.net}};
    while (!path.empty()) {
        Visit& visit = path.back();
        const Net& net = circuit.nets[visit.net];
        if (net.op == Op::constant) {
            nodes[visit.net] = logic.tree.add({Tree::Op::constant, static_cast<std::uint32_t>(net.value)});
        } else if (!is_logic(net.op) || net.in_component || stops.contains(visit.net)) {
            nodes[visit.net] =
                logic.tree.add({Tree::Op::condition, static_cast<std::uint32_t>(logic.conditions.size())});
            logic.conditions.push_back(visit.net);
        } else if (visit.operands.size() == net.operands.size()) {
            nodes[visit.net] = add_operator(logic.tree, net.op, visit.operands);
        } else {
            const NetId operand = net.operands[visit.operands.size()];
            if (const auto done = nodes.find(operand); done != nodes.end()) {
                visit.operands.push_back(done->second);
            } else {
                path.push_back({operand});
            }
            continue;
        }
        path.pop_back();
    }
    return logic;
}

}  // namespace hilt::circuit
