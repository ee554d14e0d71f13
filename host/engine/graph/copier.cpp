#include "host/engine/graph/copier.hpp"

namespace hilt {

Copier::Copier(const Aig& from, Aig& to) : from_(from), to_(to), images_(from.size(), unset) {
    images_[0] = never;
}

void Copier::copy_inputs(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) bind(from_.inputs()[i], to_.add_input());
}

Lit Copier::copy_latch(Lit latch) {
    const Aig::Latch& original = from_.latches()[from_.node(latch).index];
    const auto [id, is_new] = registers_.try_emplace(original.part_of.id);
    if (is_new) id->second = to_.add_register();
    pending_.push_back({to_.add_latch(original.initial, {id->second, original.part_of.bit}), original.next});
    return pending_.back().copy;
}

Lit Copier::operator()(Lit lit) {
    const auto copy_of = [&](Lit of) { return images_[of.node()] ^ of.negated(); };
    const auto missing = [&](Lit of) { return images_[of.node()] == unset; };
    std::vector<Lit> stack;
    if (missing(lit)) stack.push_back(lit);
    while (!stack.empty()) {
        const Lit top = stack.back();
        const Aig::Node node = from_.node(top);
        if (node.kind == Aig::Kind::input) {
            bind(top, to_.add_input());
        } else if (node.kind == Aig::Kind::latch) {
            bind(top, copy_latch(top));
        } else if (missing(node.left)) {
            stack.push_back(node.left);
            continue;
        } else if (copy_of(node.left) == never) {
            bind(top, never);
        } else if (missing(node.right)) {
            stack.push_back(node.right);
            continue;
        } else {
            const Lit left = copy_of(node.left);
            const Lit right = copy_of(node.right);
            bind(top, to_.both(left, left == !right && !left.is_constant() ? to_.both(right, guard_) : right));
        }
        stack.pop_back();
    }
    return copy_of(lit);
}

std::vector<Lit> Copier::operator()(std::span<const Lit> lits) {
    std::vector<Lit> copies;
    copies.reserve(lits.size());
    for (const Lit lit : lits) copies.push_back((*this)(lit));
    return copies;
}

void Copier::finish() {
    while (!pending_.empty()) {
        const Pending latch = pending_.back();
        pending_.pop_back();
        to_.set_next(latch.copy, (*this)(latch.next));
    }
}

Circuit cone_of(const Aig& aig, std::span<const Lit> roots) {
    Circuit circuit;
    Copier copy(aig, circuit.aig);
    copy.copy_inputs(aig.inputs().size());
    circuit.outputs = copy(roots);
    copy.finish();
    return circuit;
}

}  // namespace hilt
