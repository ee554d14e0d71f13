#include "host/check/checker/simulation.hpp"

namespace hilt::check {
namespace {

constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

}  // namespace

Simulation::Simulation(const Netlist& netlist) : aig_(netlist.aig), surely_(std::size_t{aig_.size()} * 2) {
    const std::vector<bool> needed = aig_.cone(netlist.everything());
    for (std::uint32_t i = 0; i < aig_.size(); ++i) {
        const Aig::Node& node = aig_.node(Lit::of(i));
        if (needed[i] && node.kind == Aig::Kind::gate) gates_.push_back({Lit::of(i), node.left, node.right});
    }
    surely_[always.code()] = all_lanes;
    power_up();
}

void Simulation::power_up() {
    for (const Aig::Latch& latch : aig_.latches()) {
        surely_[latch.value.is(latch.initial).code()] = all_lanes;
        surely_[latch.value.is(!latch.initial).code()] = 0;
    }
}

void Simulation::apply(const Bits& inputs, std::size_t offset, std::uint64_t lanes) {
    for (std::size_t i = 0; i < inputs.width(); ++i) {
        const Lit is_so = aig_.inputs()[offset + i].is(inputs[i]);
        surely_[is_so.code()] |= lanes;
        surely_[(!is_so).code()] &= ~lanes;
    }
}

void Simulation::apply(const Masked& inputs) {
    for (std::size_t i = 0; i < inputs.value.width(); ++i) {
        const Lit is_so = aig_.inputs()[i].is(inputs.value[i]);
        surely_[is_so.code()] = inputs.care[i] ? all_lanes : 0;
        surely_[(!is_so).code()] = 0;
    }
}

void Simulation::settle() {
    for (const auto [result, left, right] : gates_) {
        surely_[result.code()] = surely(left) & surely(right);
        surely_[(!result).code()] = surely(!left) | surely(!right);
    }
}

bool Simulation::tick() {
    next_.resize(aig_.latches().size() * 2);
    auto next = next_.begin();
    for (const Aig::Latch& latch : aig_.latches()) {
        *next++ = surely(latch.next);
        *next++ = surely(!latch.next);
    }
    std::uint64_t changed = 0;
    next = next_.begin();
    for (const Aig::Latch& latch : aig_.latches()) {
        for (const Lit rail : {latch.value, !latch.value}) {
            changed |= surely(rail) ^ *next;
            surely_[rail.code()] = *next++;
        }
    }
    return changed != 0;
}

bool Simulation::reads(const std::vector<Lit>& lits, const Masked& word) const {
    for (std::size_t i = 0; i < lits.size(); ++i) {
        if (holds(lits[i]) != word.value[i] || (holds(lits[i]) || holds(!lits[i])) != word.care[i]) return false;
    }
    return true;
}

Masked Simulation::read(const std::vector<Lit>& lits) const {
    Masked word = Masked::unchecked(lits.size());
    for (std::size_t i = 0; i < lits.size(); ++i) {
        word.value.set(i, holds(lits[i]));
        word.care.set(i, holds(lits[i]) || holds(!lits[i]));
    }
    return word;
}

}  // namespace hilt::check
