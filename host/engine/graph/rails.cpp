#include "host/engine/graph/rails.hpp"

#include <array>
#include <map>

#include "host/engine/graph/always_known.hpp"

namespace hilt {
namespace {

/// Marks the nodes that an unknown input can reach.
std::vector<bool> tainted_nodes(const Aig& aig, std::size_t known_inputs) {
    std::vector<bool> tainted(aig.size());
    for (std::size_t i = known_inputs; i < aig.inputs().size(); ++i) tainted[aig.inputs()[i].node()] = true;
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

Rails::Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots)
    : surely_(std::size_t{aig.size()} * 2, unset) {
    const std::vector<bool> tainted = tainted_nodes(aig, known_inputs);
    for (std::uint32_t code = 0; code < surely_.size(); ++code) {
        if (!tainted[code / 2]) surely_[code] = Lit::from_code(code);
    }
    add_rails(aig, aig, roots);
}

Rails::Rails(Aig& aig, std::size_t known_inputs, std::span<const Lit> roots, std::span<const Lit> unknown_at_first) {
    const std::vector<Lit> images = always_known(aig, known_inputs, unknown_at_first);
    surely_.resize(std::size_t{aig.size()} * 2, unset);
    for (std::uint32_t code = 0; code < 2 * images.size(); ++code) {
        if (images[code / 2] != unset) surely_[code] = images[code / 2] ^ Lit::from_code(code).negated();
    }
    const std::vector<Aig::Latch> latches = aig.latches();
    add_rails(aig, aig, roots, unknown_at_first);
    for (const Aig::Latch& latch : latches) {
        if (images[latch.value.node()] != unset) aig.set_next(latch.value, surely(latch.next));
    }
}

Rails::Rails(const Aig& from, Aig& to, std::size_t known_inputs, std::span<const Lit> roots)
    : surely_(std::size_t{from.size()} * 2, unset) {
    for (const Lit lit : {never, always}) surely_[lit.code()] = lit;
    for (std::size_t i = 0; i < 2 * known_inputs; ++i) to.add_input();
    for (std::size_t i = 0; i < known_inputs; ++i) {
        for (const bool value : {false, true})
            surely_[from.inputs()[i].is(value).code()] =
                to.both(to.inputs()[i].is(value), !to.inputs()[known_inputs + i]);
    }
    add_rails(from, to, roots);
}

void Rails::add_rails(const Aig& from, Aig& to, std::span<const Lit> roots, std::span<const Lit> unknown_at_first) {
    const std::vector<bool> needed = from.cone(roots);
    std::vector<bool> starts_known(needed.size(), true);
    for (const Lit latch : unknown_at_first) starts_known[latch.node()] = false;
    std::vector<Aig::Latch> latches;
    std::map<std::uint32_t, std::array<std::uint32_t, 2>> registers{{0, {}}};
    for (std::uint32_t i = 0; i < needed.size(); ++i) {
        const Lit lit = Lit::of(i);
        const Aig::Node node = from.node(lit);
        Lit& one = surely_[lit.code()];
        Lit& zero = surely_[(!lit).code()];
        if (!needed[i] || one != unset) continue;
        if (node.kind == Aig::Kind::input) {
            one = zero = never;
        } else if (node.kind == Aig::Kind::latch) {
            latches.push_back(from.latches()[node.index]);
            const auto [id, bit] = latches.back().part_of;
            const auto [ids, is_new] = registers.try_emplace(id);
            if (is_new) ids->second = {to.add_register(), to.add_register()};
            one = to.add_latch(starts_known[i] && latches.back().initial, {ids->second[0], bit});
            zero = to.add_latch(starts_known[i] && !latches.back().initial, {ids->second[1], bit});
        } else {
            one = to.both(surely(node.left), surely(node.right));
            zero = to.either(surely(!node.left), surely(!node.right));
        }
    }
    for (const Aig::Latch& latch : latches) {
        to.set_next(surely(latch.value), surely(latch.next));
        to.set_next(surely(!latch.value), surely(!latch.next));
    }
}

std::vector<Lit> Rails::both(std::span<const Lit> lits) const {
    std::vector<Lit> rails;
    for (const Lit lit : lits) rails.insert(rails.end(), {surely(lit), surely(!lit)});
    return rails;
}

Bits carried_state(const Aig& from, const Aig& to, const std::function<Lit(Lit)>& rail_of,
                   const std::function<bool(Lit)>& is_sure) {
    Bits bits(to.latches().size());
    for (const Aig::Latch& latch : from.latches()) {
        for (const Lit lit : {latch.value, !latch.value}) {
            const Lit rail = rail_of(lit);
            if (rail != unset && !rail.is_constant() && !rail.negated()) bits.set(to.node(rail).index, is_sure(lit));
        }
    }
    return bits;
}

Bits masked_inputs(const Bits& inputs, const Bits& unknown) {
    Bits both(2 * inputs.width());
    both.assign(0, inputs);
    if (unknown.width() != 0) both.assign(inputs.width(), unknown);
    return both;
}

}  // namespace hilt
