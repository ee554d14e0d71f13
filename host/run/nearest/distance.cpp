#include "host/run/nearest/distance.hpp"

#include <algorithm>
#include <utility>

namespace hilt::nearest {
namespace {

std::uint32_t plus(std::uint32_t left, std::uint32_t right) {
    return std::min(left + right, Distances::far);
}

}  // namespace

Distances::Distances(const Tree& tree, Prices prices)
    : tree_(&tree), prices_(std::move(prices)), leaves_(prices_.size()), costs_(tree.nodes().size()) {
    for (std::uint32_t i = 0; i < tree.nodes().size(); ++i) {
        if (tree.nodes()[i].op == Tree::Op::condition) leaves_.at(tree.nodes()[i].left) = i;
    }
}

bool Distances::left_of_exclusion(const Tree::Node& node, bool value) const {
    return cost(node.left, true) + cost(node.right, !value) < cost(node.left, false) + cost(node.right, value);
}

std::uint32_t Distances::cost_of(const Tree::Node& node, bool value) const {
    using enum Tree::Op;
    const auto [op, left, right] = node;
    if (op == constant) return (left != 0) == value ? 0 : far;
    if (op == negation) return cost(left, !value);
    if (op == condition) {
        if (conditions_.care[left] && conditions_.value[left] == value) return 0;
        return prices_[left][value ? 1 : 0];
    }
    if (op == exclusion) {
        const bool of_left = left_of_exclusion(node, value);
        return plus(cost(left, of_left), cost(right, of_left != value));
    }
    return value == (op == conjunction) ? plus(cost(left, value), cost(right, value))
                                        : std::min(cost(left, value), cost(right, value));
}

void Distances::descend(std::uint32_t index, bool is_inverted) {
    using enum Tree::Op;
    const auto [op, left, right] = tree_->nodes()[index];
    const std::uint32_t above = paths_[index][is_inverted ? 1 : 0].cost;
    const auto offer = [&](std::uint32_t child, bool flips, std::uint32_t more, bool sibling_value) {
        Path& path = paths_[child][is_inverted != flips ? 1 : 0];
        if (plus(above, more) < path.cost) path = {plus(above, more), index, is_inverted, sibling_value};
    };
    if (above == far || op == condition || op == constant) return;
    if (op == negation) offer(left, true, 0, false);
    for (const bool value : {false, true}) {
        if (op != exclusion && op != (value ? conjunction : disjunction)) continue;
        offer(left, op == exclusion && value, cost(right, value), value);
        offer(right, op == exclusion && value, cost(left, value), value);
    }
}

void Distances::take(const Masked& conditions) {
    conditions_ = conditions;
    of_unknowns_ = 0;
    for (std::size_t i = 0; i < prices_.size(); ++i) {
        if (!conditions.care[i]) of_unknowns_ = plus(of_unknowns_, std::ranges::min(prices_[i]));
    }
    const std::vector<Tree::Node>& nodes = tree_->nodes();
    for (std::size_t i = 0; i < nodes.size(); ++i) costs_[i] = {cost_of(nodes[i], false), cost_of(nodes[i], true)};
    paths_.assign(nodes.size(), {});
    paths_.back()[0].cost = 0;
    for (auto i = static_cast<std::uint32_t>(nodes.size()); i-- > 0;) {
        for (const bool is_inverted : {false, true}) descend(i, is_inverted);
    }
}

std::uint32_t Distances::to(const Demand& demand) const {
    if (!demand.condition) return costs_.back()[demand.outcome ? 1 : 0];
    const std::uint32_t leaf = leaves_[*demand.condition];
    return plus(plus(cost(leaf, demand.value), paths_[leaf][demand.value != demand.outcome ? 1 : 0].cost),
                of_unknowns_);
}

void Distances::require(std::uint32_t index, bool value, Masked& wanted, std::vector<bool>& is_done) const {
    using enum Tree::Op;
    if (is_done[index]) return;
    is_done[index] = true;
    const auto [op, left, right] = tree_->nodes()[index];
    if (op == condition) {
        wanted.value.set(left, value);
        wanted.care.set(left, true);
    } else if (op == negation) {
        require(left, !value, wanted, is_done);
    } else if (op == exclusion) {
        const bool of_left = left_of_exclusion(tree_->nodes()[index], value);
        require(left, of_left, wanted, is_done);
        require(right, of_left != value, wanted, is_done);
    } else if (op != constant) {
        const bool needs_both = value == (op == conjunction);
        const bool takes_left = cost(left, value) <= cost(right, value);
        if (needs_both || takes_left) require(left, value, wanted, is_done);
        if (needs_both || !takes_left) require(right, value, wanted, is_done);
    }
}

std::optional<std::vector<Lack>> Distances::lacks(const Demand& demand) const {
    if (to(demand) == far || (tree_->is_shared() && of_unknowns_ != 0)) return std::nullopt;
    const std::vector<Tree::Node>& nodes = tree_->nodes();
    const auto root = static_cast<std::uint32_t>(nodes.size() - 1);
    Masked wanted{conditions_.value, Bits(prices_.size())};
    std::vector<bool> is_done(nodes.size());
    std::uint32_t at = demand.condition ? leaves_[*demand.condition] : root;
    require(at, demand.condition ? demand.value : demand.outcome, wanted, is_done);
    for (bool is_inverted = demand.value != demand.outcome; at != root;) {
        const Path& path = paths_[at][is_inverted ? 1 : 0];
        const auto [op, left, right] = nodes[path.parent];
        if (op != Tree::Op::negation) require(left == at ? right : left, path.sibling_value, wanted, is_done);
        at = path.parent;
        is_inverted = path.is_parent_inverted;
    }
    // Shared logic may have been asked for both of its values.
    if (tree_->outcome(wanted.value) != demand.outcome) return std::nullopt;
    if (demand.condition && !tree_->deciding(wanted.value)[*demand.condition]) return std::nullopt;

    std::vector<Lack> found;
    for (std::uint32_t i = 0; i < prices_.size(); ++i) {
        const bool is_unknown = !conditions_.care[i];
        if (wanted.care[i] && (is_unknown || wanted.value[i] != conditions_.value[i])) {
            found.push_back({i, wanted.value[i], is_unknown});
        } else if (is_unknown && demand.condition) {
            found.push_back({i, std::nullopt, true});
        }
    }
    return found;
}

}  // namespace hilt::nearest
