#include "host/check/path.hpp"

namespace hilt::check {

Term Path::at(std::size_t step, Lit lit) {
    const Aig& aig = design_.netlist.aig;
    while (terms_.size() <= step) terms_.emplace_back(aig.size()).front() = no;
    std::vector<std::pair<std::size_t, Lit>> pending;
    // Gives 0, and leaves the work for later, if the literal has no term yet.
    const auto need = [&](std::size_t when, Lit wanted) {
        const Term term = is(terms_[when][wanted.node()], !wanted.negated());
        if (term == 0) pending.emplace_back(when, wanted);
        return term;
    };
    for (need(step, lit); !pending.empty();) {
        const auto [when, next] = pending.back();
        const Aig::Node& node = aig.node(next);
        Term& term = terms_[when][next.node()];
        if (term != 0) {
            pending.pop_back();
        } else if (node.kind == Aig::Kind::gate) {
            const Term left = need(when, node.left);
            const Term right = need(when, node.right);
            if (left != 0 && right != 0) term = formula_.both(left, right);
        } else if (node.kind == Aig::Kind::input || (when == 0 && start_ == Start::any_state)) {
            term = formula_.variable();
        } else {
            const Aig::Latch& latch = aig.latches()[node.index];
            term = when == 0 ? is(yes, latch.initial) : need(when - 1, latch.next);
        }
    }
    return need(step, lit);
}

Term Path::after(std::size_t step, std::size_t count) {
    if (count <= step) return yes;
    if (start_ == Start::power_up) return no;
    while (ages_.size() < count - step) ages_.push_back(formula_.variable());
    return ages_[count - step - 1];
}

Term Path::is_legal(std::size_t step, const std::set<std::string>& assumptions) {
    const Term is_open = after(step, design_.interface.opening_steps());
    Term legal = yes;
    for (const Reset& reset : design_.interface.resets) {
        const Term asserted = at(step, design_.netlist.aig.inputs()[reset.offset].is(reset.active_high));
        legal = formula_.both(legal, formula_.either(is_open, asserted));
    }
    for (const Assumption& assumption : design_.assumptions) {
        if (!assumptions.contains(design_.text_of(assumption))) continue;
        const Term holds = at(step, design_.netlist.predicates[assumption.predicate]);
        legal = formula_.both(legal, assumption.in_opening ? holds : formula_.either(-is_open, holds));
    }
    return legal;
}

}  // namespace hilt::check
