#include "host/engine/graph/aig.hpp"

#include <bit>
#include <utility>

namespace hilt {

Lit Aig::add_input() {
    inputs_.push_back(Lit::of(size()));
    nodes_.push_back({Kind::input, static_cast<std::uint32_t>(inputs_.size() - 1)});
    return inputs_.back();
}

Lit Aig::add_latch(bool initial, RegisterBit part_of) {
    const Lit value = Lit::of(size());
    nodes_.push_back({Kind::latch, static_cast<std::uint32_t>(latches_.size())});
    latches_.push_back({value, value, initial, part_of});
    return value;
}

std::uint32_t& Aig::slot(Lit left, Lit right) {
    const std::uint64_t key = (std::uint64_t{left.code()} << 32U) | right.code();
    for (std::size_t i = (key * 0x9e37'79b9'7f4a'7c15) >> 32U;; ++i) {
        std::uint32_t& entry = table_[i & (table_.size() - 1)];
        if (entry == 0 || (nodes_[entry].left == left && nodes_[entry].right == right)) return entry;
    }
}

Lit Aig::both(Lit left, Lit right) {
    if (right < left) std::swap(left, right);
    if (left == never || left == !right) return never;
    if (left == always || left == right) return right;

    if (nodes_.size() * 2 > table_.size()) {
        table_.assign(std::size_t{4} << std::bit_width(nodes_.size()), 0);
        for (std::uint32_t i = 1; i < size(); ++i) {
            if (nodes_[i].kind == Kind::gate) slot(nodes_[i].left, nodes_[i].right) = i;
        }
    }
    std::uint32_t& entry = slot(left, right);
    if (entry == 0) {
        entry = size();
        nodes_.push_back({Kind::gate, 0, left, right});
    }
    return Lit::of(entry);
}

Lit Aig::differ(Lit left, Lit right) {
    return choose(left, !right, right);
}

Lit Aig::choose(Lit select, Lit if_true, Lit if_false) {
    if (if_true == if_false) return if_true;
    if (if_true == always || if_true == select) return either(select, if_false);
    if (if_false == always || if_false == !select) return either(!select, if_true);
    const Lit taken = both(select, if_true);
    return either(taken, both(!select, if_false));
}

Lit Aig::all(std::span<const Lit> operands) {
    if (operands.size() <= 1) return operands.empty() ? always : operands.front();
    const Lit low = all(operands.first(operands.size() / 2));
    return both(low, all(operands.subspan(operands.size() / 2)));
}

Lit Aig::any(std::span<const Lit> operands) {
    if (operands.size() <= 1) return operands.empty() ? never : operands.front();
    const Lit low = any(operands.first(operands.size() / 2));
    return either(low, any(operands.subspan(operands.size() / 2)));
}

std::vector<bool> Aig::cone(std::span<const Lit> roots, Reach reach) const {
    std::vector<bool> marked(size());
    std::vector<Lit> pending(roots.begin(), roots.end());
    while (!pending.empty()) {
        const Lit lit = pending.back();
        pending.pop_back();
        if (marked[lit.node()]) continue;
        marked[lit.node()] = true;
        const Node& current = node(lit);
        if (current.kind == Kind::gate) pending.insert(pending.end(), {current.left, current.right});
        if (current.kind == Kind::latch && reach == Reach::all_steps) pending.push_back(latches_[current.index].next);
    }
    return marked;
}

}  // namespace hilt
