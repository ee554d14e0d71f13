#include "host/model/design/points.hpp"

namespace hilt {

std::uint32_t Tree::add(Node node) {
    const auto read = [&](std::vector<bool>& marks, std::uint32_t index) {
        if (marks.size() <= index) marks.resize(index + 1);
        is_shared_ = is_shared_ || marks[index];
        marks[index] = true;
    };
    if (node.op != Op::constant) read(node.op == Op::condition ? conditions_read_ : nodes_read_, node.left);
    if (node.op == Op::conjunction || node.op == Op::disjunction || node.op == Op::exclusion)
        read(nodes_read_, node.right);
    nodes_.push_back(node);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::vector<bool> Tree::values(const Bits& conditions) const {
    std::vector<bool> value(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const auto [op, left, right] = nodes_[i];
        switch (op) {
            case Op::condition:
                value[i] = conditions[left];
                break;
            case Op::constant:
                value[i] = left != 0;
                break;
            case Op::negation:
                value[i] = !value[left];
                break;
            case Op::conjunction:
                value[i] = value[left] && value[right];
                break;
            case Op::disjunction:
                value[i] = value[left] || value[right];
                break;
            case Op::exclusion:
                value[i] = value[left] != value[right];
                break;
        }
    }
    return value;
}

bool Tree::outcome(const Bits& conditions) const {
    return nodes_.empty() || values(conditions).back();
}

Bits Tree::deciding(const Bits& conditions) const {
    Bits result(conditions.width());
    if (nodes_.empty()) return result;
    const std::vector<bool> value = values(conditions);
    if (is_shared_) {
        for (std::size_t i = 0; i < conditions.width(); ++i) {
            Bits flipped = conditions;
            flipped.flip(i);
            result.set(i, outcome(flipped) != value.back());
        }
        return result;
    }
    std::vector<bool> decides(nodes_.size());
    decides.back() = true;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
        if (!decides[i]) continue;
        const auto [op, left, right] = nodes_[i];
        if (op == Op::condition) {
            result.set(left, true);
        } else if (op == Op::negation) {
            decides[left] = true;
        } else if (op != Op::constant) {
            const bool transparent = op == Op::conjunction;
            decides[left] = op == Op::exclusion || value[right] == transparent;
            decides[right] = op == Op::exclusion || value[left] == transparent;
        }
    }
    return result;
}

std::vector<Branch> branches_of(const std::vector<Point>& points) {
    std::vector<Branch> branches;
    for (PointId id = 0; id < points.size(); ++id) {
        branches.push_back({id, true});
        if (!points[id].is_arm()) branches.push_back({id, false});
    }
    return branches;
}

}  // namespace hilt
