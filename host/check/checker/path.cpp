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
      defined_(hardware_.aig.size()) {
    for (const std::size_t i : chosen_premises(design, premises, Premise::Kind::reset))
        held_.push_back(design.interface.resets[i]);
    if (hardware_.needs_rests) pause_ = hardware_.pause;
    defined_.front() = yes;
    if (start == Start::power_up) return;
    // Whatever the state, power-up comes before the first edge, and without pauses no other step does.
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
    if (!hardware_.needs_rests && std::ranges::count(hardware_.rests, node.index) != 0) return no;
    if (node.index < hardware_.input_width) return formula_.variable();
    const auto [kind, of, defined_by] = hardware_.free_inputs[node.index - hardware_.input_width];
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
    for (std::vector<Lit> pending{lit}; !pending.empty();) {
        const Aig::Node& node = hardware_.aig.node(pending.back());
        Term& defined = defined_[pending.back().node()];
        if (defined != 0) {
            pending.pop_back();
        } else if (node.kind == Aig::Kind::latch) {
            defined = formula_.either(is_power_up_, after(0, spans_[node.index]));
        } else if (node.kind == Aig::Kind::input) {
            defined = is(no, node.index >= hardware_.input_width && excused_[node.index - hardware_.input_width]);
        } else if (const Term left = defined_[node.left.node()], right = defined_[node.right.node()];
                   left == 0 || right == 0) {
            pending.insert(pending.end(), {node.left, node.right});
        } else if (left == yes && right == yes) {
            defined = yes;
        } else {
            const Term is_forced =
                formula_.either(formula_.both(left, -at(0, node.left)), formula_.both(right, -at(0, node.right)));
            defined = formula_.either(is_forced, formula_.both(left, right));
        }
    }
    return formula_.either(is_past_opening(), defined_[lit.node()]);
}

}  // namespace hilt::check
