#include "host/engine/search/justification.hpp"

#include <algorithm>

#include "host/engine/simulate/simulator.hpp"

namespace hilt {

Justification::Justification(const Circuit& circuit, const Demands& demands, std::uint64_t steps)
    : circuit_(circuit), demands_(demands), values_(circuit.aig.size(), steps), by_right_(circuit.aig.size(), steps) {
    const Aig& aig = circuit.aig;
    // A node's value is in the top bit, and below it is how late an input its reason needs. So of two operands, the
    // lesser one is the best reason for a 0.
    constexpr std::uint32_t one = 1U << 31U;
    std::vector<std::uint32_t> nodes(aig.size());
    std::vector<std::uint32_t> state;
    for (const Aig::Latch& latch : aig.latches()) state.push_back(latch.initial ? one : 0);
    const auto read = [&](Lit lit) { return nodes[lit.node()] ^ (lit.code() << 31U); };
    for (std::uint64_t step = 0; step < steps; ++step) {
        for (std::size_t i = 0; i < demands.inputs.width(); ++i) {
            nodes[aig.inputs()[i].node()] = (bit(demands.inputs, step, i) ? one : 0) |
                                            (bit(demands.pinned, step, i) ? 0 : static_cast<std::uint32_t>(step + 1));
        }
        for (std::size_t i = 0; i < state.size(); ++i) nodes[aig.latches()[i].value.node()] = state[i];
        const std::span<std::uint64_t> values = values_.words(step);
        const std::span<std::uint64_t> by_right = by_right_.words(step);
        for (std::uint32_t i = 1; i < nodes.size(); ++i) {
            if (const Aig::Node& node = aig.node(Lit::of(i)); node.kind == Aig::Kind::gate) {
                const std::uint32_t left = read(node.left);
                const std::uint32_t right = read(node.right);
                nodes[i] = (left & right & one) != 0 ? std::max(left, right) : std::min(left, right);
                by_right[i / 64] |= static_cast<std::uint64_t>(right < left) << (i % 64);
            }
            values[i / 64] |= std::uint64_t{nodes[i] >> 31U} << (i % 64);
        }
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = read(aig.latches()[i].next);
    }
}

Trace Justification::inputs() const {
    const Aig& aig = circuit_.aig;
    Trace used = demands_.pinned;
    std::vector<std::uint8_t> needed(aig.size());
    std::vector<std::uint8_t> earlier(aig.size());
    for (std::uint64_t step = values_.steps(); step-- > 0;) {
        for (std::size_t i = 0; i < circuit_.outputs.size(); ++i) {
            if (bit(demands_.watched, step, i)) needed[circuit_.outputs[i].node()] = 1;
        }
        const auto comes_free = [&](Lit lit) { return needed[lit.node()] != 0 && !value(step, lit); };
        for (std::uint32_t i = aig.size() - 1; i > 0; --i) {
            if (needed[i] == 0) continue;
            const Aig::Node& node = aig.node(Lit::of(i));
            if (node.kind == Aig::Kind::input) {
                if (node.index < used.width()) used.words(step)[node.index / 64] |= lane_bit(node.index % 64);
            } else if (node.kind == Aig::Kind::latch) {
                earlier[aig.latches()[node.index].next.node()] = 1;
            } else if (bit(values_, step, i)) {
                needed[node.left.node()] = needed[node.right.node()] = 1;
            } else if (!comes_free(node.left) && !comes_free(node.right)) {
                needed[(bit(by_right_, step, i) ? node.right : node.left).node()] = 1;
            }
        }
        needed.swap(earlier);
        std::ranges::fill(earlier, 0);
    }
    return used;
}

}  // namespace hilt
