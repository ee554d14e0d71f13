#include "host/engine/prove/unroller.hpp"

#include <algorithm>
#include <utility>

namespace hilt {

Unroller::Unroller(const Aig& aig, Bits state) : aig_(aig), state_(std::move(state)) {}

Unroller::Unroller(const Aig& aig, Bits state, Along along)
    : aig_(aig), state_(std::move(state)), along_(std::move(along)) {
    for (const auto& [inputs, steps] : along_.inputs.holds()) known_inputs_.insert(known_inputs_.end(), steps, inputs);
}

void Unroller::set_image(std::size_t step, std::uint32_t node, Lit image) {
    std::uint32_t& page = pages_[step][node / page_size];
    if (page == 0) {
        page = static_cast<std::uint32_t>(images_.size());
        images_.resize(images_.size() + page_size);
        std::copy_n(images_.begin(), page_size, images_.end() - page_size);
    }
    images_[page + (node % page_size)] = image;
}

Lit Unroller::input_in(std::size_t step, std::size_t index) {
    if (index >= along_.free.width()) return flat_.add_input();
    return (along_.free[index] ? flat_.add_input() : never) ^ known_inputs_.at(step)[index];
}

Lit Unroller::loaded(std::size_t step, std::size_t latch, Lit next) {
    if (next == unset || step >= along_.held_steps || !along_.held_latches[latch]) return next;
    if (flat_.node(next).kind != Aig::Kind::gate) return next;
    const auto value = [&](Lit lit) { return known_values_[lit.node()] != lit.negated(); };
    while (known_values_.size() < flat_.size()) {
        const Aig::Node& node = flat_.node(Lit::of(static_cast<std::uint32_t>(known_values_.size())));
        known_values_.push_back(node.kind == Aig::Kind::gate && value(node.left) && value(node.right));
    }
    path_conditions_.push_back(next.is(value(next)));
    return Lit::constant(value(next));
}

Lit Unroller::at(std::size_t step, Lit lit) {
    while (pages_.size() <= step) {
        pages_.emplace_back(1 + (aig_.size() / page_size));
        set_image(pages_.size() - 1, 0, never);
    }

    struct Wanted {
        std::size_t step;
        Lit lit;
    };
    std::vector<Wanted> stack;
    // Gives the image if there is one, and else asks for it.
    const auto ask = [&](std::size_t in_step, Lit of) {
        const Lit found = image(in_step, of.node());
        if (found != unset) return found ^ of.negated();
        stack.push_back({in_step, of});
        return unset;
    };

    const auto is_false = [&](std::size_t in_step, Lit of) {
        return image(in_step, of.node()) == Lit::constant(of.negated());
    };

    ask(step, lit);
    while (!stack.empty()) {
        ++visits_;
        if (work() > along_.most_work) return never;
        const Wanted top = stack.back();
        const Aig::Node& node = aig_.node(top.lit);
        Lit result = unset;
        if (node.kind == Aig::Kind::input) {
            result = input_in(top.step, node.index);
        } else if (node.kind == Aig::Kind::latch) {
            result = top.step == 0 ? Lit::constant(state_[node.index])
                                   : loaded(top.step, node.index, ask(top.step - 1, aig_.latches()[node.index].next));
        } else if (const Lit left = is_false(top.step, node.right) ? never : ask(top.step, node.left); left == never) {
            result = never;
        } else if (left != unset) {
            const Lit right = ask(top.step, node.right);
            if (right != unset) result = flat_.both(left, right);
        }
        if (result == unset) continue;
        set_image(top.step, top.lit.node(), result);
        stack.pop_back();
    }
    return ask(step, lit);
}

Sequence Unroller::inputs(const Sat& sat, std::size_t steps, Bits previous) const {
    Sequence sequence;
    for (std::size_t step = 0; step < steps; ++step) {
        if (step < known_inputs_.size()) previous = known_inputs_[step];
        for (std::size_t i = 0; i < previous.width(); ++i) {
            const Lit input = image(step, aig_.inputs()[i].node());
            if (!input.is_constant() && sat.knows(input)) previous.set(i, sat.value(input));
        }
        sequence.append(previous);
    }
    return sequence;
}

}  // namespace hilt
