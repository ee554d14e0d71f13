#include "host/model/design/opening.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/model/design/partial_step.hpp"

namespace hilt {
namespace {

using EarlyState = std::vector<Certain>;

EarlyState joined(EarlyState left, const EarlyState& right) {
    for (std::size_t i = 0; i < left.size(); ++i) {
        if (left[i] != right[i]) left[i] = Certain::any;
    }
    return left;
}

/// The steps of an opening, of which only the resets are known.
class EarlySteps {
public:
    EarlySteps(const Design& design, const Premises& premises) : step_(design.hardware.aig, Certain::zero) {
        const Netlist& hardware = design.hardware;
        const std::set<std::size_t> held = held_offsets(design, premises);
        const std::set<std::size_t> zeros = chosen_premises(design, premises, Premise::Kind::zero);
        const std::vector<bool> excused = excused_values(design, premises);
        const std::set<std::size_t> kept = chosen_premises(design, premises, Premise::Kind::promise);
        if (design.interface.has_plain_clock() && hardware.pause != never) {
            pause = hardware.aig.node(hardware.pause).index;
            if (!hardware.needs_rests) step_.input(*std::exchange(pause, std::nullopt)) = Certain::zero;
        }
        for (const Reset& reset : design.interface.resets) {
            if (held.contains(reset.offset)) step_.input(reset.offset) = certain(reset.active_high);
        }
        for (std::size_t i = 0; i < hardware.free_inputs.size(); ++i) {
            const auto [kind, of, defined_by] = hardware.free_inputs[i];
            const std::size_t input = hardware.input_width + i;
            if (kind == FreeInput::Kind::timing && of && held.contains(*of)) step_.input(input) = Certain::zero;
            if (kind == FreeInput::Kind::power_up && of && zeros.contains(*of)) step_.input(input) = Certain::zero;
            if (kind == FreeInput::Kind::promise && kept.contains(of.value_or(0))) step_.input(input) = Certain::zero;
            if (excused[i]) step_.input(input) = Certain::undefined;
        }
    }

    EarlyState next(const EarlyState& state, bool pauses) {
        if (pause) step_.input(*pause) = certain(pauses);
        return step_.settle(state);
    }

    /// After one pause or more.
    EarlyState waited(const EarlyState& state) {
        EarlyState all = next(state, true);
        for (EarlyState before; before != all;) all = joined(all, next(before = all, true));
        return all;
    }

    /// In the last step that was taken.
    [[nodiscard]] bool is_fixed(Lit lit) const { return step_[lit] >= Certain::one; }

    std::optional<std::size_t> pause;  ///< Among the inputs, if the clock is plain and proofs need it to rest.

private:
    PartialStep<Certain> step_;
};

}  // namespace

std::set<std::size_t> held_offsets(const Design& design, const Premises& premises) {
    std::set<std::size_t> offsets;
    for (const std::size_t i : chosen_premises(design, premises, Premise::Kind::reset))
        offsets.insert(design.interface.resets[i].offset);
    return offsets;
}

std::vector<bool> excused_values(const Design& design, const Premises& premises) {
    std::uint64_t held = 0;
    for (const std::size_t i : chosen_premises(design, premises, Premise::Kind::reset))
        held |= i < 64 ? std::uint64_t{1} << i : 0;
    const std::set<std::size_t> zeros = chosen_premises(design, premises, Premise::Kind::zero);
    std::vector<bool> excused;
    excused.reserve(design.hardware.free_inputs.size());
    for (const auto& [kind, of, defined_by] : design.hardware.free_inputs)
        excused.push_back(defined_by != 0 && (defined_by & ~held) == 0 && !(of && zeros.contains(*of)));
    return excused;
}

std::vector<std::size_t> undefined_spans(const Design& design, const Premises& premises) {
    const std::size_t edges = design.interface.opening_steps();
    std::vector<std::size_t> spans(design.hardware.registers.size());
    if (held_offsets(design, premises).empty() || !design.interface.has_plain_clock()) return spans;
    EarlySteps steps(design, premises);
    const bool pauses = steps.pause.has_value();
    EarlyState state;
    for (const Aig::Latch& latch : design.hardware.aig.latches()) state.push_back(certain(latch.initial));
    for (std::size_t edge = 0; edge < edges && (pauses || edges > 1); ++edge) {
        const EarlyState waiting = pauses ? steps.waited(state) : state;
        EarlyState next = steps.next(state, false);
        if (pauses) next = joined(next, steps.next(waiting, false));
        for (std::size_t i = 0; i < spans.size(); ++i) {
            const bool is_unread = edge == 0 && !pauses;
            const bool is_undefined = (edge == 0 || state[i] == Certain::undefined) && waiting[i] == Certain::undefined;
            if (spans[i] == edge && (is_unread || is_undefined)) spans[i] = next == state ? edges : edge + 1;
        }
        if (std::ranges::count(spans, edge + 1) == 0) break;
        state = std::move(next);
    }
    if (!pauses) std::ranges::replace(spans, 1, 0);
    return spans;
}

Tracing tracing_of(const Design& design, const Premises& premises) {
    const Netlist& hardware = design.hardware;
    const Aig& aig = hardware.aig;
    Tracing tracing{std::vector<bool>(hardware.registers.size()), std::vector<bool>(aig.size())};
    if (held_offsets(design, premises).empty() || design.interface.has_plain_clock()) return tracing;
    EarlySteps steps(design, premises);
    steps.next({}, false);
    const std::vector<bool> excused = excused_values(design, premises);
    std::vector<bool> is_reached(aig.size());
    for (std::size_t i = 0; i < excused.size(); ++i)
        is_reached[aig.inputs()[hardware.input_width + i].node()] = excused[i];
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind != Aig::Kind::gate) continue;
        tracing.fixed_nodes[i] = steps.is_fixed(Lit::of(i));
        is_reached[i] = !tracing.fixed_nodes[i] && (is_reached[node.left.node()] || is_reached[node.right.node()]);
    }
    for (std::size_t i = 0; i < tracing.registers.size(); ++i)
        tracing.registers[i] = is_reached[aig.latches()[i].next.node()] && !hardware.registers[i].in_memory;
    return tracing;
}

}  // namespace hilt
