#include "host/frontend/synthesis/motion.hpp"

namespace hilt {

Lit Motion::glitches(Lit lit) {
    known(lit);
    while (!stack_.empty()) {
        const Lit top = stack_.back();
        const Lit result = of_node(top);
        if (result == unset) continue;
        glitches_[top.node()] = result;
        stack_.pop_back();
    }
    return known(lit);
}

Lit Motion::known(Lit lit) {
    if (!touches(lit)) return never;
    // A node that is met again while it is on the stack lies on a loop which a constant breaks.
    const auto [entry, is_new] = glitches_.try_emplace(lit.node(), never);
    if (!is_new) return entry->second;
    stack_.push_back(lit);
    return unset;
}

Lit Motion::of_node(Lit lit) {
    if (const std::optional<std::size_t> bit = wiring_.bit_of(lit))
        return late_[lit.node()] ? never : of_storage(wiring_.storage[*bit]);
    const Aig::Node& node = wiring_.aig().node(lit);
    if (node.kind == Aig::Kind::gate) return of_gate(node);
    const Lit driver = wiring_.driver(lit);
    return driver == unset ? never : known(driver);
}

Lit Motion::of_gate(const Aig::Node& node) {
    const Lit left = known(node.left);
    if (left == unset) return unset;
    const Lit left_is_ever = is_ever(node.left, left);
    if (left_is_ever == never) return never;
    const Lit right = known(node.right);
    if (right == unset) return unset;
    const auto rises = [&](Lit lit) { return touches(lit) ? aig_.all(Word{!before(lit), after(lit)}) : never; };
    const auto cross = [&](Lit up, Lit down) { return aig_.all(Word{rises(up), rises(!down)}); };
    return aig_.any(Word{aig_.both(right, left_is_ever), aig_.both(left, is_ever(node.right, right)),
                         cross(node.left, node.right), cross(node.right, node.left)});
}

// A pulse on a control that loads a steady value changes the bit once at most, which is a race and no glitch.
Lit Motion::of_storage(const Storage& bit) {
    Word reasons;
    Lit others_move = never;
    Lit data_changes = never;
    for (const auto [active, data] : bit.controls) {
        const Lit of_active = known(active);
        if (of_active == unset) return unset;
        const Lit is_open = is_ever(active, of_active);
        if (is_open == never) continue;
        const Lit of_data = known(data);
        if (of_data == unset) return unset;
        const Lit active_moves = aig_.either(changes(active), of_active);
        reasons.insert(reasons.end(), {aig_.both(is_open, of_data), aig_.both(active_moves, others_move)});
        if (bit.controls.size() > 1) reasons.push_back(of_active);
        others_move = aig_.either(others_move, active_moves);
        data_changes = aig_.either(data_changes, aig_.both(is_open, changes(data)));
    }
    // The control that moves may be another, which uncovers the old data for an instant.
    reasons.push_back(aig_.both(others_move, data_changes));
    // It has yet to follow a control that stands, as at power-up, and may do so before or after what moves.
    if (const Lit moves_on = aig_.either(others_move, data_changes); moves_on != never && !bit.loaded.is_constant())
        reasons.push_back(
            aig_.all(Word{moves_on, before(bit.load), aig_.differ(before(bit.value), before(bit.loaded))}));
    // An edge has just changed it, and a control that arrives now may change it back.
    if (others_move != never && touches(bit.stored))
        reasons.push_back(aig_.all(Word{others_move, aig_.differ(before(bit.value), after(bit.stored))}));
    if (const auto runt = runts.find(bit.value.node()); runt != runts.end()) reasons.push_back(runt->second);
    return aig_.any(reasons);
}

}  // namespace hilt
