// A pulse on a control runs the branch of its register, or the body of its latch, and the effect lasts. So no proof may
// say that those never run, though no settled view shows them running.

#include <algorithm>
#include <set>

#include "host/frontend/synthesis/settling.hpp"

namespace hilt {

Transient Settler::find_transient(const Stimulus& stimulus, std::size_t first_motion, Connector& settled) {
    const auto is_touched = [&](Lit lit) {
        return std::any_of(motions_.begin() + static_cast<std::ptrdiff_t>(first_motion), motions_.end(),
                           [&](const Motion& motion) { return motion.touches(lit); });
    };
    std::set<Lit> controls;
    for (const Storage& bit : wiring_.storage) {
        if (bit.can_load() && is_touched(bit.load)) controls.insert(bit.load);
    }
    if (controls.empty()) return {};

    Connector& midway = view({}, {});
    std::set<Lit> bound;
    // Whatever has moved may have either value. Returns the leaves.
    const auto bind_behind = [&](const Word& roots) {
        const Leaves behind = wiring_.leaves_behind(roots);
        Word leaves;
        for (const std::size_t i : behind.inputs) leaves.push_back(wiring_.inputs[i]);
        for (const std::size_t i : behind.bits) leaves.push_back(wiring_.storage[i].value);
        for (const Lit leaf : leaves) {
            if (bound.insert(leaf).second)
                midway.bind(leaf, blurred(settled(leaf), moved(first_motion, motions_.size(), leaf)));
        }
        return leaves;
    };
    Word pulses;
    Word sources;
    for (const Lit control : controls) {
        const Word leaves = bind_behind({control});
        const Lit stood = aig_.both((*stimulus.before)(control), !stimulus.is_unsure);
        pulses.push_back(if_possible(aig_.all(Word{midway(control), !settled(control), !stood})));
        if (pulses.back() != never) sources.insert(sources.end(), leaves.begin(), leaves.end());
    }
    if (sources.empty()) return {};

    Transient transient{aig_.both(aig_.any(pulses), stimulus.happens), &midway};
    const std::vector<bool> reached = wiring_.spread(sources);
    Word read;
    for (const Print& print : wiring_.prints) {
        Word lits = print.arguments;
        lits.push_back(print.enable);
        if (print.trigger || std::ranges::none_of(lits, [&](Lit lit) { return reached[lit.node()]; })) continue;
        transient.prints.push_back(&print);
        read.insert(read.end(), lits.begin(), lits.end());
    }
    bind_behind(read);
    return transient;
}

}  // namespace hilt
