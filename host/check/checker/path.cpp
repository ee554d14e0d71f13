#include "host/check/checker/path.hpp"

#include <algorithm>

#include "host/model/design/opening.hpp"

namespace hilt::check {

Path::Path(Formula& formula, const Design& design, const Premises& premises, Start start)
    : formula_(formula),
      design_(design),
      hardware_(design.hardware),
      start_(start),
      assumed_(chosen_premises(design, premises, Premise::Kind::assumption)),
      zeros_(chosen_premises(design, premises, Premise::Kind::zero)),
      excused_(excused_values(design, premises)),
      spans_(undefined_spans(design, premises)),
      traced_(tracing_of(design, premises).registers),
      tied_rests_(hardware_.needs_rests ? std::vector<std::size_t>() : design.interface.rests()),
      kept_(chosen_premises(design, premises, Premise::Kind::promise)),
      pause_(hardware_.needs_rests ? hardware_.pause : never) {
    for (const std::size_t i : chosen_premises(design, premises, Premise::Kind::reset))
        held_.push_back(design.interface.resets[i]);
    if (start == Start::power_up) return;
    // Whatever the state, power-up comes before the first round ends, and without pauses no other step does.
    is_power_up_ = formula.variable();
    if (design.interface.opening_steps() == 0) return;
    formula.require(-formula.both(is_power_up_, after(0, 1)));
    if (pause_ == never) formula.require(formula.either(is_power_up_, after(0, 1)));
}

Term Path::leaf(const Aig::Node& node) {
    if (node.kind == Aig::Kind::latch) {
        const Aig::Latch& latch = hardware_.aig.latches()[node.index];
        if (latch.value == hardware_.first_step) return is_power_up_;
        return is(formula_.either(is_power_up_, formula_.variable()), latch.initial);
    }
    if (node.index < hardware_.input_width)
        return std::ranges::count(tied_rests_, node.index) != 0 ? no : formula_.variable();
    const auto [kind, of, defined_by] = hardware_.free_inputs[node.index - hardware_.input_width];
    if (kind == FreeInput::Kind::promise && kept_.contains(of.value_or(0))) return no;
    return kind == FreeInput::Kind::power_up && of && zeros_.contains(*of) ? no : formula_.variable();
}

Term Path::at(std::size_t step, Lit lit) {
    const Aig& aig = hardware_.aig;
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
        } else if (node.kind == Aig::Kind::input || when == 0) {
            term = leaf(node);
        } else {
            term = need(when - 1, aig.latches()[node.index].next);
        }
    }
    return need(step, lit);
}

Term Path::after(std::size_t step, std::size_t count) {
    // The row has after() of one step for each count that can matter, and is carried forward step by step.
    const std::size_t least = count - std::min(count, step);
    while (start_ == Start::any_state && ages_.size() < count)
        ages_.push_back(formula_.both(ages_.empty() ? yes : ages_.back(), formula_.variable()));
    Terms row;
    for (std::size_t edges = least; edges <= count; ++edges)
        row.push_back(edges == 0 ? yes : (start_ == Start::power_up ? no : ages_[edges - 1]));
    for (std::size_t earlier = 0; earlier < step; ++earlier) {
        const Term pauses = at(earlier, pause_);
        for (std::size_t i = row.size(); i-- > 1;)
            row[i] = formula_.either(formula_.both(pauses, row[i]), formula_.both(-pauses, row[i - 1]));
    }
    return row.back();
}

Term Path::is_legal(std::size_t step) {
    const Term is_open = after(step, design_.interface.opening_steps());
    Term holds_resets = yes;
    for (const Reset& reset : held_) {
        holds_resets =
            formula_.both(holds_resets, at(step, hardware_.aig.inputs()[reset.offset].is(reset.active_high)));
        for (std::size_t i = 0; i < hardware_.free_inputs.size(); ++i) {
            if (hardware_.free_inputs[i].kind == FreeInput::Kind::timing && hardware_.free_inputs[i].of == reset.offset)
                holds_resets =
                    formula_.both(holds_resets, -at(step, hardware_.aig.inputs()[hardware_.input_width + i]));
        }
    }
    Term legal = formula_.either(is_open, holds_resets);
    for (const std::size_t i : assumed_) {
        const Assumption& assumption = design_.assumptions[i];
        const Term holds = at(step, hardware_.predicates[assumption.predicate]);
        legal = formula_.both(legal, assumption.in_opening ? holds : formula_.either(-is_open, holds));
    }
    return legal;
}

Term Path::is_past_opening() {
    return held_.empty() ? yes : after(0, design_.interface.opening_steps());
}

Term Path::is_defined(Lit lit) {
    if (held_.empty() || hardware_.first_step == never) return yes;
    return formula_.either(is_past_opening(), is_known(0, lit));
}

Term Path::is_undefined(std::size_t step, std::size_t index) {
    return traced_[index] ? -is_known(step, hardware_.aig.latches()[index].value) : no;
}

Term Path::is_known_leaf(std::size_t step, const Aig::Node& node) {
    if (node.kind == Aig::Kind::input)
        return is(no, node.index >= hardware_.input_width && excused_[node.index - hardware_.input_width]);
    if (!traced_[node.index]) return step == 0 ? formula_.either(is_power_up_, after(0, spans_[node.index])) : yes;
    if (step == 0) return formula_.either(is_power_up_, formula_.variable());
    return formula_.either(after(step - 1, design_.interface.opening_steps()),
                           known_[step - 1][hardware_.aig.latches()[node.index].next.node()]);
}

Term Path::is_known(std::size_t step, Lit lit) {
    const Aig& aig = hardware_.aig;
    while (known_.size() <= step) known_.emplace_back(aig.size()).front() = yes;
    std::vector<std::pair<std::size_t, Lit>> pending;
    // As in at().
    const auto need = [&](std::size_t when, Lit wanted) {
        const Term term = known_[when][wanted.node()];
        if (term == 0) pending.emplace_back(when, wanted);
        return term;
    };
    for (need(step, lit); !pending.empty();) {
        const auto [when, next] = pending.back();
        const Aig::Node& node = aig.node(next);
        Term& known = known_[when][next.node()];
        if (known != 0) {
            pending.pop_back();
        } else if (node.kind != Aig::Kind::gate) {
            const bool looks_back = node.kind == Aig::Kind::latch && traced_[node.index] && when != 0;
            if (!looks_back || need(when - 1, aig.latches()[node.index].next) != 0) known = is_known_leaf(when, node);
        } else if (const Term left = need(when, node.left), right = need(when, node.right);
                   left == yes && right == yes) {
            known = yes;
        } else if (left != 0 && right != 0) {
            const Term is_forced =
                formula_.either(formula_.both(left, -at(when, node.left)), formula_.both(right, -at(when, node.right)));
            known = formula_.either(is_forced, formula_.both(left, right));
        }
    }
    return need(step, lit);
}

}  // namespace hilt::check
