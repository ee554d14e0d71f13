#include "host/engine/graph/feedback.hpp"

#include <algorithm>
#include <cstdint>

namespace hilt {

// A latch is dropped if an earlier one reaches it. Of those that are left, only a later one can, so a second round goes
// through them backwards.
std::vector<Lit> first_causes(const Aig& aig, std::span<const Lit> latches) {
    std::vector<std::vector<std::uint32_t>> readers(aig.size());
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind == Aig::Kind::latch) readers[aig.latches()[node.index].next.node()].push_back(i);
        if (node.kind != Aig::Kind::gate) continue;
        for (const Lit operand : {node.left, node.right}) readers[operand.node()].push_back(i);
    }
    std::vector<Lit> causes(latches.begin(), latches.end());
    for (int round = 0; round < 2; ++round) {
        std::vector<bool> is_reached(aig.size());
        std::erase_if(causes, [&](Lit latch) {
            if (is_reached[latch.node()]) return true;
            for (std::vector<std::uint32_t> open{latch.node()}; !open.empty();) {
                const std::uint32_t node = open.back();
                open.pop_back();
                if (!is_reached[node]) open.insert(open.end(), readers[node].begin(), readers[node].end());
                is_reached[node] = true;
            }
            return false;
        });
        std::ranges::reverse(causes);
    }
    return causes;
}

std::vector<Lit> lone_latches(const Aig& aig, const std::vector<bool>& cone) {
    // By node: the one latch that it reads, `never` for none, or `unset` for several.
    std::vector<Lit> read(aig.size(), never);
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind == Aig::Kind::latch) read[i] = Lit::of(i);
        if (node.kind != Aig::Kind::gate) continue;
        const auto [least, most] = std::minmax(read[node.left.node()], read[node.right.node()]);
        read[i] = least == never || least == most ? most : unset;
    }
    std::vector<Lit> latches;
    for (const Aig::Latch& latch : aig.latches()) {
        if (cone[latch.value.node()] && read[latch.next.node()] == latch.value) latches.push_back(latch.value);
    }
    return latches;
}

}  // namespace hilt
