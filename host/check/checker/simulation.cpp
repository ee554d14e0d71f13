#include "host/check/checker/simulation.hpp"

#include <algorithm>

namespace hilt::check {
namespace {

constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

}  // namespace

Simulation::Simulation(const Netlist& netlist, Lanes lanes) : aig_(netlist.aig), surely_(std::size_t{aig_.size()} * 2) {
    std::vector<Lit> roots = netlist.everything();
    if (lanes == Lanes::alike) {
        const LargeMemories& large = large_memories_of(netlist);
        reads_ = large.reads;
        memories_ = large.memories;
        for (const Lit lit : large.ports()) roots.push_back(lit);
    }
    for (const LargeMemory& memory : memories_) {
        arrays_.emplace_back(memory);
        for (const Lit latch : memory.latches) set(latch, true, true);
    }
    for (const Aig::Latch& latch : aig_.latches()) {
        if (!holds(latch.value) && !holds(!latch.value)) latches_.push_back(latch);
    }
    const std::vector<bool> needed = aig_.cone(roots);
    for (std::uint32_t i = 0; i < aig_.size(); ++i) {
        const Aig::Node& node = aig_.node(Lit::of(i));
        if (needed[i] && node.kind == Aig::Kind::gate) gates_.push_back({Lit::of(i), node.left, node.right});
    }
    surely_[always.code()] = all_lanes;
    power_up();
}

void Simulation::set(Lit lit, bool is_known, bool value) {
    surely_[lit.is(value).code()] = is_known ? all_lanes : 0;
    surely_[lit.is(!value).code()] = 0;
}

void Simulation::power_up() {
    for (const Aig::Latch& latch : latches_) set(latch.value, true, latch.initial);
    for (Array& array : arrays_) array.power_up();
}

void Simulation::apply(const Bits& inputs, std::size_t offset, std::uint64_t lanes) {
    for (std::size_t i = 0; i < inputs.width(); ++i) {
        const Lit is_so = aig_.inputs()[offset + i].is(inputs[i]);
        surely_[is_so.code()] |= lanes;
        surely_[(!is_so).code()] &= ~lanes;
    }
}

void Simulation::apply(const Masked& inputs) {
    for (std::size_t i = 0; i < inputs.value.width(); ++i) set(aig_.inputs()[i], inputs.care[i], inputs.value[i]);
}

void Simulation::settle() {
    std::span<const Gate> left = gates_;
    for (const auto& [memory, index, data] : reads_) {
        const auto later = std::ranges::lower_bound(left, data.front(), {}, &Gate::result);
        settle({left.begin(), later});
        left = {later, left.end()};
        const Masked word = arrays_[memory].read(read(index));
        for (std::size_t bit = 0; bit < data.size(); ++bit) set(data[bit], word.care[bit], word.value[bit]);
    }
    settle(left);
}

void Simulation::settle(std::span<const Gate> gates) {
    for (const auto [result, left, right] : gates) {
        surely_[result.code()] = surely(left) & surely(right);
        surely_[(!result).code()] = surely(!left) | surely(!right);
    }
}

bool Simulation::tick() {
    std::uint64_t changed = 0;
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        for (const auto& [index, enable, data] : memories_[i].writes) {
            const Masked bits = read(enable);
            if ((bits.value | ~bits.care).any() && arrays_[i].write(read(index), bits, read(data))) changed = all_lanes;
        }
    }
    next_.resize(latches_.size() * 2);
    auto next = next_.begin();
    for (const Aig::Latch& latch : latches_) {
        *next++ = surely(latch.next);
        *next++ = surely(!latch.next);
    }
    next = next_.begin();
    for (const Aig::Latch& latch : latches_) {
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
