#include "host/model/design/restricted.hpp"

#include <algorithm>

namespace hilt {

Restricted::Restricted(const Design& design, const Restriction& restriction, Aig& aig, Word roots)
    : design_(design),
      hardware_(design.hardware),
      aig_(aig),
      held_(held_offsets(design, restriction.premises)),
      copy_(hardware_.aig, aig),
      leaves_(hardware_.aig.size(), unset) {
    const std::set<std::size_t> assumed = chosen_premises(design, restriction.premises, Premise::Kind::assumption);
    for (const std::size_t i : assumed) roots.push_back(hardware_.predicates[design.assumptions[i].predicate]);
    const bool rests_later = restriction.only_steps ? !restriction.never_rests : hardware_.needs_rests;
    const bool rests_in_opening = rests_later && !restriction.only_steps;
    const Lit pause = rests_in_opening && design.interface.opening_steps() != 0 ? hardware_.pause : never;
    roots.push_back(pause);
    const std::vector<bool> needed = hardware_.aig.cone(roots);

    while (after.size() < design.interface.opening_steps()) after.push_back(opened = aig.add_latch(false));
    const std::vector<std::size_t> spans = undefined_spans(design, restriction.premises);
    const Tracing tracing = tracing_of(design, restriction.premises);
    std::vector<Aig::Latch> latches;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const Aig::Latch& latch = hardware_.aig.latches()[i];
        if (!needed[latch.value.node()] || latch.value == hardware_.first_step) continue;
        latches.push_back(latch);
        leaves_[latch.value.node()] = copy_.later(latch.value);
        copy_.first.bind(latch.value, Lit::constant(latch.initial));
        if (tracing.registers[i]) undefined[i] = aig.add_latch(false);
    }
    bind_free_inputs(restriction, needed);
    if (hardware_.first_step != never) {
        copy_.first.bind(hardware_.first_step, always);
        copy_.later.bind(hardware_.first_step, never);
    }
    for (const Aig::Latch& latch : latches) {
        if (const std::size_t span = spans[hardware_.aig.node(latch.value).index]; span != 0)
            defined_[image(latch.value).node()] = aig.either(copy_.is_first(), after[span - 1]);
    }

    bind_inputs(rests_in_opening, rests_later);
    const Lit is_paused = pause == never ? never : (*this)(pause);
    for (std::size_t i = 0; i < after.size(); ++i)
        aig.set_next(after[i], aig.choose(is_paused, after[i], i == 0 ? always : after[i - 1]));
    for (const Aig::Latch& latch : latches) aig.set_next(image(latch.value), (*this)(latch.next));
    if (!undefined.empty()) trace(tracing, needed);
    if (!held_.empty()) in_opening = !opened;
    for (const std::size_t i : assumed) {
        const Lit holds = (*this)(hardware_.predicates[design.assumptions[i].predicate]);
        rules.push_back(design.assumptions[i].in_opening ? holds : aig.either(!opened, holds));
    }
}

void Restricted::bind_inputs(bool rests_in_opening, bool rests_later) {
    const Interface& interface = design_.interface;
    const std::vector<std::size_t> rests = interface.rests();
    for (std::size_t i = 0; i < hardware_.input_width; ++i) {
        const Lit input = hardware_.aig.inputs()[i];
        const bool is_rest = std::ranges::binary_search(rests, i);
        const Lit late = is_rest && !rests_later ? never : aig_.inputs()[i];
        Lit early = is_rest && !rests_in_opening && !after.empty() ? never : late;
        if (held_.contains(i))
            early = Lit::constant(std::ranges::find(interface.resets, i, &Reset::offset)->active_high);
        leaves_[input.node()] = aig_.inputs()[i];
        copy_.first.bind(input, early);
        copy_.later.bind(input, aig_.choose(opened, late, early));
    }
}

void Restricted::trace(const Tracing& tracing, const std::vector<bool>& needed) {
    // This only spares gates: what the resets decide is defined in any case.
    for (std::uint32_t i = 0; i < needed.size(); ++i) {
        if (needed[i] && tracing.fixed_nodes[i]) defined_.emplace(copy_.later(Lit::of(i)).node(), always);
    }
    const std::vector<Aig::Latch>& latches = hardware_.aig.latches();
    for (const auto& [i, latch] : undefined) defined_[image(latches[i].value).node()] = aig_.either(opened, !latch);
    for (const auto& [i, latch] : undefined) aig_.set_next(latch, !is_defined(latches[i].next));
}

void Restricted::bind_free_inputs(const Restriction& restriction, const std::vector<bool>& needed) {
    using enum FreeInput::Kind;
    const std::set<std::size_t> zeros = chosen_premises(design_, restriction.premises, Premise::Kind::zero);
    const std::vector<bool> excused = excused_values(design_, restriction.premises);
    const std::set<std::size_t> kept = chosen_premises(design_, restriction.premises, Premise::Kind::promise);
    Word held_back;
    for (std::size_t i = 0; i < hardware_.free_inputs.size(); ++i) {
        const auto [kind, of, defined_by] = hardware_.free_inputs[i];
        const Lit input = hardware_.aig.inputs()[hardware_.input_width + i];
        const bool is_stated =
            kind == power_up ? of && zeros.contains(*of) : kind == promise && kept.contains(of.value_or(0));
        const bool is_no_step = restriction.only_steps && (kind == timing || kind == promise);
        const bool is_free = !is_stated && !is_no_step && needed[input.node()];
        if (is_free) leaves_[input.node()] = kind == power_up ? copy_.add_first_value() : aig_.add_input();
        const Lit copy = is_free ? image(input) : never;
        const bool moves_reset = kind == timing && of && held_.contains(*of);
        copy_.first.bind(input, moves_reset ? never : copy);
        copy_.later.bind(input, copy);
        if (!is_free) continue;
        if (moves_reset) held_back.push_back(input);
        if (kind != power_up) continue;
        if (excused[i]) defined_[copy.node()] = never;
        leaves_[hardware_.first_step.node()] = copy_.is_first();
    }
    for (const Lit input : held_back) copy_.later.bind(input, aig_.both(opened, image(input)));
}

Lit Restricted::is_defined(Lit root) {
    if (defined_.empty()) return always;
    const Lit copy = (*this)(root);
    for (std::vector<Lit> pending{copy}; !pending.empty();) {
        const Lit lit = pending.back();
        const Aig::Node node = aig_.node(lit);
        if (defined_.contains(lit.node()) || node.kind != Aig::Kind::gate) {
            defined_.try_emplace(lit.node(), always);
            pending.pop_back();
        } else if (!defined_.contains(node.left.node()) || !defined_.contains(node.right.node())) {
            pending.insert(pending.end(), {node.left, node.right});
        } else {
            const Lit left = defined_[node.left.node()];
            const Lit right = defined_[node.right.node()];
            const Lit by_both = aig_.both(left, right);
            defined_[lit.node()] =
                by_both == always ? always
                                  : aig_.any(Word{by_both, aig_.both(left, !node.left), aig_.both(right, !node.right)});
        }
    }
    return defined_[copy.node()];
}

}  // namespace hilt
