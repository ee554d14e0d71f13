#include "host/engine/search/fuzz/census.hpp"

#include <algorithm>
#include <bit>

namespace hilt::fuzz {
namespace {

template <typename Visit>
void for_each_one(const Bits& bits, const Visit& visit) {
    for (std::size_t first = 0; std::uint64_t word : bits.words()) {
        for (; word != 0; word &= word - 1) visit(first + static_cast<std::size_t>(std::countr_zero(word)));
        first += 64;
    }
}

}  // namespace

void Census::add(const Aig& aig, const std::vector<bool>& cone, std::span<const StateRef> states) {
    counts_.resize(aig.size());
    states_ += static_cast<std::uint32_t>(states.size());
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        if (cone[i]) nodes.push_back(i);
    }
    std::vector<Lanes> values(aig.size());
    const auto value = [&](Lit lit) { return lit.negated() ? ~values[lit.node()] : values[lit.node()]; };
    for (std::size_t first = 0; first < states.size(); first += lane_count) {
        const std::size_t lanes = std::min(lane_count, states.size() - first);
        for (const Lit input : aig.inputs()) values[input.node()] = 0;
        for (const Aig::Latch& latch : aig.latches()) values[latch.value.node()] = 0;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const ReachedState& state = *states[first + lane];
            for_each_one(state.inputs(), [&](std::size_t i) { values[aig.inputs()[i].node()] |= lane_bit(lane); });
            for_each_one(state.latches(),
                         [&](std::size_t i) { values[aig.latches()[i].value.node()] |= lane_bit(lane); });
        }
        for (const std::uint32_t i : nodes) {
            const Aig::Node& node = aig.node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) values[i] = value(node.left) & value(node.right);
            counts_[i] += static_cast<std::uint32_t>(std::popcount(values[i] << (lane_count - lanes)));
        }
    }
}

}  // namespace hilt::fuzz
