#include "host/engine/rails.hpp"

#include <array>
#include <map>

namespace hilt {
namespace {

/// Marks the nodes that an unknown input can reach.
std::vector<bool> tainted_nodes(const Aig& aig, std::size_t known_inputs, bool any_start) {
    std::vector<bool> tainted(aig.size());
    for (std::size_t i = known_inputs; i < aig.inputs().size(); ++i) tainted[aig.inputs()[i].node()] = true;
    for (const Aig::Latch& latch : aig.latches()) {
        tainted[latch.value.node()] =
            any_start && latch.next != latch.value && latch.next != Lit::constant(latch.initial);
    }
    for (bool changed = true; changed;) {
        for (std::uint32_t i = 1; i < aig.size(); ++i) {
            const Aig::Node& node = aig.node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) tainted[i] = tainted[node.left.node()] || tainted[node.right.node()];
        }
        changed = false;
        for (const Aig::Latch& latch : aig.latches()) {
            if (tainted[latch.value.node()] || !tainted[latch.next.node()]) continue;
            tainted[latch.value.node()] = true;
            changed = true;
        }
    }
    return tainted;
}

}  // namespace

Rails::Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots, bool any_start)
    : surely_(std::size_t{aig.size()} * 2, unset) {
    const std::vector<bool> tainted = tainted_nodes(aig, known_inputs, any_start);
    const std::vector<bool> needed = aig.cone(roots);
    std::vector<Aig::Latch> latches;
    std::map<std::uint32_t, std::array<std::uint32_t, 2>> registers{{0, {}}};
    for (std::uint32_t i = 0; i < tainted.size(); ++i) {
        const Lit lit = Lit::of(i);
        const Aig::Node node = aig.node(lit);
        Lit& one = surely_[lit.code()];
        Lit& zero = surely_[(!lit).code()];
        if (!tainted[i]) {
            one = lit;
            zero = !lit;
        } else if (!needed[i]) {
            continue;
        } else if (node.kind == Aig::Kind::input) {
            one = zero = never;
        } else if (node.kind == Aig::Kind::latch) {
            latches.push_back(aig.latches()[node.index]);
            const auto [id, bit] = latches.back().part_of;
            const auto [ids, is_new] = registers.try_emplace(id);
            if (is_new) ids->second = {aig.add_register(), aig.add_register()};
            one = aig.add_latch(latches.back().initial, {ids->second[0], bit});
            zero = aig.add_latch(!latches.back().initial, {ids->second[1], bit});
        } else {
            one = aig.both(surely(node.left), surely(node.right));
            zero = aig.either(surely(!node.left), surely(!node.right));
        }
    }
    for (const Aig::Latch& latch : latches) {
        aig.set_next(surely(latch.value), surely(latch.next));
        aig.set_next(surely(!latch.value), surely(!latch.next));
    }
}

std::vector<Lit> Rails::both(std::span<const Lit> lits) const {
    std::vector<Lit> rails;
    for (const Lit lit : lits) rails.insert(rails.end(), {surely(lit), surely(!lit)});
    return rails;
}

}  // namespace hilt
