#include "host/design/restricted.hpp"

#include <algorithm>
#include <utility>

namespace hilt {
namespace {

/// What is certain of a bit during the opening.
enum class Early : std::uint8_t { zero, one, undefined, any };
using EarlyState = std::vector<Early>;

Early early(bool value) {
    return value ? Early::one : Early::zero;
}

Early early_conjunction(Early left, Early right) {
    if (left == Early::zero || right == Early::zero) return Early::zero;
    return std::max(left, right);
}

EarlyState joined(EarlyState left, const EarlyState& right) {
    for (std::size_t i = 0; i < left.size(); ++i) {
        if (left[i] != right[i]) left[i] = Early::any;
    }
    return left;
}

std::set<std::size_t> held_offsets(const Design& design, const Premises& premises) {
    std::set<std::size_t> offsets;
    for (const std::size_t i : chosen_premises(design, premises, Premise::Kind::reset))
        offsets.insert(design.interface.resets[i].offset);
    return offsets;
}

/// The steps of an opening, of which only the resets are known.
class EarlySteps {
public:
    EarlySteps(const Design& design, const Premises& premises)
        : aig_(design.hardware.aig), values_(aig_.size(), Early::any) {
        const Netlist& hardware = design.hardware;
        const std::set<std::size_t> held = held_offsets(design, premises);
        const std::set<std::size_t> zeros = chosen_premises(design, premises, Premise::Kind::zero);
        values_[0] = Early::zero;
        for (const Reset& reset : design.interface.resets) {
            if (held.contains(reset.offset)) values_[aig_.inputs()[reset.offset].node()] = early(reset.active_high);
        }
        for (std::size_t i = 0; i < hardware.free_inputs.size(); ++i) {
            const auto [kind, of] = hardware.free_inputs[i];
            const Lit input = aig_.inputs()[hardware.input_width + i];
            if (kind == FreeInput::Kind::pause) pause = input;
            if (kind == FreeInput::Kind::timing && of && held.contains(*of)) values_[input.node()] = Early::zero;
            if (kind == FreeInput::Kind::power_up)
                values_[input.node()] = of && zeros.contains(*of) ? Early::zero : Early::undefined;
        }
    }

    EarlyState next(const EarlyState& state, bool pauses) {
        if (pause != never) values_[pause.node()] = early(pauses);
        for (std::size_t i = 0; i < state.size(); ++i) values_[aig_.latches()[i].value.node()] = state[i];
        for (std::uint32_t i = 1; i < aig_.size(); ++i) {
            const Aig::Node& node = aig_.node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) values_[i] = early_conjunction(value(node.left), value(node.right));
        }
        EarlyState result;
        for (const Aig::Latch& latch : aig_.latches()) result.push_back(value(latch.next));
        return result;
    }

    /// After one pause or more.
    EarlyState waited(const EarlyState& state) {
        EarlyState all = next(state, true);
        for (EarlyState before; before != all;) all = joined(all, next(before = all, true));
        return all;
    }

    Lit pause = never;

private:
    [[nodiscard]] Early value(Lit lit) const {
        const Early plain = values_[lit.node()];
        return lit.negated() && plain <= Early::one ? early(plain == Early::zero) : plain;
    }

    const Aig& aig_;
    EarlyState values_;
};

}  // namespace

std::vector<std::size_t> undefined_spans(const Design& design, const Premises& premises) {
    const std::size_t edges = design.interface.opening_steps();
    std::vector<std::size_t> spans(design.hardware.registers.size());
    if (held_offsets(design, premises).empty()) return spans;
    EarlySteps steps(design, premises);
    const bool pauses = steps.pause != never;
    EarlyState state;
    for (const Aig::Latch& latch : design.hardware.aig.latches()) state.push_back(early(latch.initial));
    for (std::size_t edge = 0; edge < edges && (pauses || edges > 1); ++edge) {
        const EarlyState waiting = pauses ? steps.waited(state) : state;
        EarlyState next = steps.next(state, false);
        if (pauses) next = joined(next, steps.next(waiting, false));
        for (std::size_t i = 0; i < spans.size(); ++i) {
            const bool is_unread = edge == 0 && !pauses;
            const bool is_undefined = (edge == 0 || state[i] == Early::undefined) && waiting[i] == Early::undefined;
            if (spans[i] == edge && (is_unread || is_undefined)) spans[i] = next == state ? edges : edge + 1;
        }
        if (std::ranges::count(spans, edge + 1) == 0) break;
        state = std::move(next);
    }
    if (!pauses) std::ranges::replace(spans, 1, 0);
    return spans;
}

Restricted::Restricted(const Design& design, const Restriction& restriction, Aig& aig, Word roots)
    : design_(design),
      hardware_(design.hardware),
      aig_(aig),
      held_(held_offsets(design, restriction.premises)),
      copy_(hardware_.aig, aig),
      leaves_(hardware_.aig.size(), unset) {
    const std::set<std::size_t> assumed = chosen_premises(design, restriction.premises, Premise::Kind::assumption);
    for (const std::size_t i : assumed) roots.push_back(hardware_.predicates[design.assumptions[i].predicate]);
    const std::vector<bool> needed = hardware_.aig.cone(roots);

    while (after.size() < design.interface.opening_steps()) after.push_back(opened = aig.add_latch(false));
    const std::vector<std::size_t> spans = undefined_spans(design, restriction.premises);
    std::vector<Aig::Latch> latches;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const Aig::Latch& latch = hardware_.aig.latches()[i];
        if (!needed[latch.value.node()] || latch.value == hardware_.first_step) continue;
        latches.push_back(latch);
        leaves_[latch.value.node()] = copy_.later(latch.value);
        copy_.first.bind(latch.value, Lit::constant(latch.initial));
    }
    const Lit pause = bind_free_inputs(restriction, needed);
    if (hardware_.first_step != never) {
        copy_.first.bind(hardware_.first_step, always);
        copy_.later.bind(hardware_.first_step, never);
    }
    for (const Aig::Latch& latch : latches) {
        if (const std::size_t span = spans[hardware_.aig.node(latch.value).index]; span != 0)
            defined_[image(latch.value).node()] = aig.either(copy_.is_first(), after[span - 1]);
    }

    for (std::size_t i = 0; i < hardware_.input_width; ++i) {
        const Lit input = hardware_.aig.inputs()[i];
        const auto reset = std::ranges::find(design.interface.resets, i, &Reset::offset);
        leaves_[input.node()] = aig.inputs()[i];
        const Lit early_value = held_.contains(i) ? Lit::constant(reset->active_high) : aig.inputs()[i];
        copy_.first.bind(input, early_value);
        copy_.later.bind(input, aig.choose(opened, aig.inputs()[i], early_value));
    }
    for (std::size_t i = 0; i < after.size(); ++i)
        aig.set_next(after[i], aig.choose(pause, after[i], i == 0 ? always : after[i - 1]));
    for (const Aig::Latch& latch : latches) aig.set_next(image(latch.value), (*this)(latch.next));
    if (!held_.empty()) in_opening = !opened;
    for (const std::size_t i : assumed) {
        const Lit holds = (*this)(hardware_.predicates[design.assumptions[i].predicate]);
        rules.push_back(design.assumptions[i].in_opening ? holds : aig.either(!opened, holds));
    }
}

Lit Restricted::bind_free_inputs(const Restriction& restriction, const std::vector<bool>& needed) {
    using enum FreeInput::Kind;
    const std::set<std::size_t> zeros = chosen_premises(design_, restriction.premises, Premise::Kind::zero);
    Lit is_paused = never;
    Word held_back;
    for (std::size_t i = 0; i < hardware_.free_inputs.size(); ++i) {
        const auto [kind, of] = hardware_.free_inputs[i];
        const Lit input = hardware_.aig.inputs()[hardware_.input_width + i];
        const bool is_zero = kind == power_up ? of && zeros.contains(*of) : kind != unknown && restriction.only_steps;
        const bool is_free = !is_zero && (needed[input.node()] || kind == pause);
        if (is_free) leaves_[input.node()] = kind == power_up ? copy_.add_first_value() : aig_.add_input();
        const Lit copy = is_free ? image(input) : never;
        const bool moves_reset = kind == timing && of && held_.contains(*of);
        copy_.first.bind(input, moves_reset ? never : copy);
        copy_.later.bind(input, copy);
        if (!is_free) continue;
        if (moves_reset) held_back.push_back(input);
        if (kind == pause) is_paused = copy;
        if (kind != power_up) continue;
        if (!held_.empty()) defined_[copy.node()] = never;
        leaves_[hardware_.first_step.node()] = copy_.is_first();
    }
    for (const Lit input : held_back) copy_.later.bind(input, aig_.both(opened, image(input)));
    return is_paused;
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
