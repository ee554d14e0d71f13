#include "host/engine/prove/unroller.hpp"

#include <utility>

namespace hilt {

Unroller::Unroller(const Aig& aig, Bits state) : aig_(aig), state_(std::move(state)) {}

Lit Unroller::at(std::size_t step, Lit lit) {
    while (images_.size() <= step) images_.emplace_back(aig_.size(), unset).front() = never;

    struct Wanted {
        std::size_t step;
        Lit lit;
    };
    std::vector<Wanted> stack;
    // Gives the image if there is one, and else asks for it.
    const auto image = [&](std::size_t in_step, Lit of) {
        const Lit found = images_[in_step][of.node()];
        if (found != unset) return found ^ of.negated();
        stack.push_back({in_step, of});
        return unset;
    };

    image(step, lit);
    while (!stack.empty()) {
        ++visits_;
        const Wanted top = stack.back();
        const Aig::Node& node = aig_.node(top.lit);
        Lit result = unset;
        if (node.kind == Aig::Kind::input) {
            result = flat_.add_input();
        } else if (node.kind == Aig::Kind::latch) {
            result = top.step == 0 ? Lit::constant(state_[node.index])
                                   : image(top.step - 1, aig_.latches()[node.index].next);
        } else if (const Lit left = image(top.step, node.left); left == never) {
            result = never;
        } else if (left != unset) {
            const Lit right = image(top.step, node.right);
            if (right != unset) result = flat_.both(left, right);
        }
        if (result == unset) continue;
        images_[top.step][top.lit.node()] = result;
        stack.pop_back();
    }
    return image(step, lit);
}

Sequence Unroller::inputs(const Sat& sat, std::size_t steps, Bits previous) const {
    Sequence sequence;
    for (std::size_t step = 0; step < steps; ++step) {
        for (std::size_t i = 0; i < previous.width(); ++i) {
            const Lit image = images_[step][aig_.inputs()[i].node()];
            if (sat.knows(image)) previous.set(i, sat.value(image));
        }
        sequence.append(previous);
    }
    return sequence;
}

}  // namespace hilt
