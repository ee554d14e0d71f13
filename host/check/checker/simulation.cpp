#include "host/check/checker/simulation.hpp"

#include <algorithm>
#include <bit>

namespace hilt::check {
namespace {

constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

std::size_t lowest_lane(std::uint64_t lanes) {
    return static_cast<std::size_t>(std::countr_zero(lanes));
}

}  // namespace

Simulation::Simulation(const Netlist& netlist, Lanes lanes) : aig_(netlist.aig), surely_(std::size_t{aig_.size()} * 2) {
    std::vector<Lit> roots = netlist.everything();
    if (lanes == Lanes::tests) {
        const LargeMemories& large = large_memories_of(netlist);
        reads_ = large.reads;
        memories_ = large.memories;
        for (const Lit lit : large.ports()) roots.push_back(lit);
    }
    for (const LargeMemory& memory : memories_) {
        for (const Lit latch : memory.latches) set(latch, true, true, all_lanes);
    }
    for (const Aig::Latch& latch : aig_.latches()) {
        if ((surely(latch.value) | surely(!latch.value)) == 0) latches_.push_back(latch);
    }
    const std::vector<bool> needed = aig_.cone(roots);
    for (std::uint32_t i = 0; i < aig_.size(); ++i) {
        const Aig::Node& node = aig_.node(Lit::of(i));
        if (needed[i] && node.kind == Aig::Kind::gate) gates_.push_back({Lit::of(i), node.left, node.right});
    }
    surely_[always.code()] = all_lanes;
    power_up();
}

void Simulation::set(Lit lit, bool is_known, bool value, std::uint64_t lanes) {
    surely_[lit.is(value).code()] = (surely(lit.is(value)) & ~lanes) | (is_known ? lanes : 0);
    surely_[lit.is(!value).code()] &= ~lanes;
}

void Simulation::power_up() {
    for (const Aig::Latch& latch : latches_) set(latch.value, true, latch.initial, all_lanes);
}

void Simulation::apply(const Bits& inputs, std::size_t offset, std::uint64_t lanes) {
    for (std::size_t i = 0; i < inputs.width(); ++i) set(aig_.inputs()[offset + i], true, inputs[i], lanes);
}

void Simulation::apply(const Masked& inputs, std::uint64_t lanes) {
    for (std::size_t i = 0; i < inputs.value.width(); ++i)
        set(aig_.inputs()[i], inputs.care[i], inputs.value[i], lanes);
}

void Simulation::settle() {
    std::span<const Gate> left = gates_;
    for (const auto& [memory, index, data] : reads_) {
        const auto later = std::ranges::lower_bound(left, data.front(), {}, &Gate::result);
        settle({left.begin(), later});
        left = {later, left.end()};
        for (std::uint64_t lanes = used_; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = lowest_lane(lanes);
            const Masked word = arrays_.at(lane)[memory].read(Lane(*this, lane).read(index));
            for (std::size_t bit = 0; bit < data.size(); ++bit)
                set(data[bit], word.care[bit], word.value[bit], std::uint64_t{1} << lane);
        }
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
    for (std::uint64_t lanes = memories_.empty() ? 0 : used_; lanes != 0; lanes &= lanes - 1) {
        const Lane lane(*this, lowest_lane(lanes));
        std::vector<Array>& arrays = arrays_.at(lowest_lane(lanes));
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            for (const auto& [index, enable, data] : memories_[i].writes) {
                const Masked bits = lane.read(enable);
                if ((bits.value | ~bits.care).any() && arrays[i].write(lane.read(index), bits, lane.read(data)))
                    changed = all_lanes;
            }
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
    return (changed & used_) != 0;
}

void Simulation::Lane::power_up() {
    whole_.used_ |= mask();
    for (const Aig::Latch& latch : whole_.latches_) whole_.set(latch.value, true, latch.initial, mask());
    std::vector<Array>& arrays = whole_.arrays_.at(index_);
    for (Array& array : arrays) array.power_up();
    while (arrays.size() < whole_.memories_.size()) arrays.emplace_back(whole_.memories_[arrays.size()]);
}

bool Simulation::Lane::reads(const std::vector<Lit>& lits, const Masked& word) const {
    for (std::size_t i = 0; i < lits.size(); ++i) {
        if (holds(lits[i]) != word.value[i] || (holds(lits[i]) || holds(!lits[i])) != word.care[i]) return false;
    }
    return true;
}

Masked Simulation::Lane::read(const std::vector<Lit>& lits) const {
    Masked word = Masked::unchecked(lits.size());
    for (std::size_t i = 0; i < lits.size(); ++i) {
        word.value.set(i, holds(lits[i]));
        word.care.set(i, holds(lits[i]) || holds(!lits[i]));
    }
    return word;
}

}  // namespace hilt::check
