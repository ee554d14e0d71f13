#include "host/engine/simulate/simulator.hpp"

#include <algorithm>
#include <bit>

namespace hilt {
namespace {

/// In the graph's own order most gates would wait for the one before. Those of one level are independent, so the
/// processor overlaps them. Sorting only within blocks keeps operands in its cache.
std::vector<std::uint32_t> gates_by_level(const Aig& aig, const std::vector<bool>& needed) {
    constexpr std::size_t block = 2048;
    std::vector<std::uint32_t> gates;
    std::vector<std::uint32_t> levels(aig.size());
    std::uint32_t floor = 0;
    std::uint32_t highest = 0;
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (!needed[i] || node.kind != Aig::Kind::gate) continue;
        if (gates.size() % block == 0) floor = highest;
        levels[i] = 1 + std::max({levels[node.left.node()], levels[node.right.node()], floor});
        highest = std::max(highest, levels[i]);
        gates.push_back(i);
    }
    std::ranges::stable_sort(gates, {}, [&](std::uint32_t gate) { return levels[gate]; });
    return gates;
}

}  // namespace

Bits initial_state(const Aig& aig) {
    Bits state(aig.latches().size());
    for (std::size_t i = 0; i < state.width(); ++i) state.set(i, aig.latches()[i].initial);
    return state;
}

Simulator::Simulator(const Aig& aig, std::span<const Lit> roots)
    : aig_(&aig), initial_(initial_state(aig)), places_(aig.size(), unset), first_latch_(aig.inputs().size() + 1) {
    const std::vector<bool> needed = aig.cone(roots);
    std::uint32_t count = 0;
    places_[0] = Lit::of(count++);
    for (const Lit input : aig.inputs()) places_[input.node()] = Lit::of(count++);
    for (const Aig::Latch& latch : aig.latches()) {
        if (!needed[latch.value.node()]) continue;
        places_[latch.value.node()] = Lit::of(count++);
        latches_.push_back({aig.node(latch.value).index, latch.next});
    }
    for (const std::uint32_t i : gates_by_level(aig, needed)) {
        const Aig::Node& node = aig.node(Lit::of(i));
        places_[i] = Lit::of(count++);
        gates_.push_back({place(node.left), place(node.right)});
    }
    for (Latch& latch : latches_) latch.next = place(latch.next);
    values_.resize(count);
    next_.resize(latches_.size());
    restart();
}

void Simulator::restart() {
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        values_[first_latch_ + i] = initial_[latches_[i].index] ? ~Lanes{0} : 0;
    }
}

void Simulator::set_state(std::size_t lane, const Bits& state) {
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        Lanes& value = values_[first_latch_ + i];
        value = state[latches_[i].index] ? value | lane_bit(lane) : value & ~lane_bit(lane);
    }
}

Bits Simulator::state(std::size_t lane) const {
    Bits state(initial_.width());
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        if ((values_[first_latch_ + i] & lane_bit(lane)) != 0) state.set(latches_[i].index, true);
    }
    return state;
}

void Simulator::set_inputs(std::size_t lane, const Bits& inputs) {
    Bits& held = inputs_[lane];
    if (held.width() == 0) held = Bits(inputs.width());
    for (std::size_t i = 0; i < inputs.words().size(); ++i) {
        for (std::uint64_t changed = inputs.words()[i] ^ held.words()[i]; changed != 0; changed &= changed - 1) {
            values_[1 + (i * 64) + static_cast<std::size_t>(std::countr_zero(changed))] ^= lane_bit(lane);
        }
    }
    held = inputs;
}

void Simulator::evaluate() {
    Lanes* result = values_.data() + first_latch_ + latches_.size();
    for (const Gate gate : gates_) *result++ = read(gate.left) & read(gate.right);
}

void Simulator::advance() {
    for (std::size_t i = 0; i < latches_.size(); ++i) next_[i] = read(latches_[i].next);
    std::ranges::copy(next_, values_.data() + first_latch_);
}

}  // namespace hilt
