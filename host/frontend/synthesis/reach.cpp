// What reaches what in a wiring.

#include <numeric>
#include <unordered_set>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

void Wiring::index_readers() {
    const auto for_each_edge = [&](const auto& visit) {
        for (std::uint32_t i = 1; i < aig().size(); ++i) {
            const Aig::Node& node = aig().node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) {
                visit(node.left.node(), i);
                visit(node.right.node(), i);
            } else if (const Lit source = driver(Lit::of(i)); source != unset) {
                visit(source.node(), i);
            }
        }
    };
    first_readers_.assign(aig().size() + 1, 0);
    for_each_edge([&](std::uint32_t from, std::uint32_t /*to*/) { ++first_readers_[from]; });
    std::partial_sum(first_readers_.begin(), first_readers_.end(), first_readers_.begin());
    readers_.resize(first_readers_.back());
    for_each_edge([&](std::uint32_t from, std::uint32_t to) { readers_[--first_readers_[from]] = to; });
}

std::optional<std::size_t> Wiring::bit_of(Lit lit) const {
    const auto found = bits_.find(lit.node());
    return found == bits_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<bool> Wiring::spread(const Word& sources, const std::vector<bool>& stops) const {
    std::vector<bool> reached(aig().size());
    std::vector<std::uint32_t> pending;
    for (const Lit source : sources) pending.push_back(source.node());
    while (!pending.empty()) {
        const std::uint32_t node = pending.back();
        pending.pop_back();
        if (node == 0 || reached[node]) continue;
        reached[node] = true;
        for (std::uint32_t i = first_readers_[node]; i < first_readers_[node + 1]; ++i) {
            if (stops.empty() || !stops[readers_[i]]) pending.push_back(readers_[i]);
        }
    }
    return reached;
}

Leaves Wiring::leaves_behind(Word roots) const {
    Leaves leaves;
    std::unordered_set<std::uint32_t> seen;
    while (!roots.empty()) {
        const Lit lit = roots.back();
        roots.pop_back();
        if (lit == unset || lit.is_constant() || !seen.insert(lit.node()).second) continue;
        const Aig::Node& node = aig().node(lit);
        if (const std::optional<std::size_t> bit = bit_of(lit)) {
            leaves.bits.push_back(*bit);
        } else if (node.kind == Aig::Kind::gate) {
            roots.insert(roots.end(), {node.left, node.right});
        } else if (node.index < inputs.size()) {
            leaves.inputs.push_back(node.index);
        } else {
            roots.push_back(driver(lit));
        }
    }
    return leaves;
}

}  // namespace hilt
