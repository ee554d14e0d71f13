#include "host/generate/faults/fault_simulator.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "host/model/vectors/cycle.hpp"

namespace hilt {
namespace {

/// Lane 0's value, in every lane.
Lanes as_in_first(Lanes lanes) {
    return Lanes{0} - (lanes & 1U);
}

Circuit outputs_of(const FaultyDesign& faulty, std::optional<Fault::Kind> only) {
    const Netlist& netlist = faulty.design().netlist;
    Circuit circuit;
    Copier copy(netlist.aig, circuit.aig);
    copy.copy_inputs(netlist.input_width);
    if (only) {
        // One bit of the kind stands for all, so the logic for the other kinds folds away.
        const auto kind = static_cast<unsigned>(*only);
        const Lit is_on = circuit.aig.inputs()[faulty.offset() + static_cast<std::size_t>(std::countr_zero(kind))];
        for (std::size_t i = 0; i < FaultLayout::kind_width; ++i)
            copy.bind(netlist.aig.inputs()[faulty.offset() + i], ((kind >> i) & 1U) != 0 ? is_on : never);
    }
    circuit.outputs = copy(netlist.outputs);
    copy.finish();
    return circuit;
}

}  // namespace

FaultSimulator::FaultSimulator(const FaultyDesign& faulty, std::optional<Fault::Kind> only)
    : faulty_(faulty),
      circuit_(outputs_of(faulty, only)),
      rails_(circuit_.aig, faulty.design().netlist.input_width, circuit_.outputs),
      simulator_(circuit_.aig, rails_.both(circuit_.outputs)) {
    list_latches();
}

void FaultSimulator::mask_inputs() {
    rails_ = Rails(circuit_.aig, masked_.emplace(), faulty_.design().netlist.input_width, circuit_.outputs);
    simulator_ = Simulator(*masked_, rails_.both(circuit_.outputs));
    list_latches();
}

void FaultSimulator::list_latches() {
    latches_.clear();
    for (const Aig::Latch& latch : simulator_.aig().latches()) {
        if (simulator_.simulates(latch.value)) latches_.push_back(latch.value);
    }
}

Lanes FaultSimulator::changed(std::size_t output) const {
    const Lit lit = circuit_.outputs[output];
    const Lanes ones = simulator_[rails_.surely(lit)];
    const Lanes zeros = simulator_[rails_.surely(!lit)];
    return (as_in_first(ones) & zeros) | (as_in_first(zeros) & ones);
}

Lanes FaultSimulator::in_other_states() const {
    Lanes lanes = 0;
    for (const Lit latch : latches_) lanes |= simulator_[latch] ^ as_in_first(simulator_[latch]);
    return lanes;
}

std::vector<std::optional<Effect>> FaultSimulator::effects(const Test& test, std::span<const Injection> injections) {
    if (!masked_ && test.has_unknown_inputs()) mask_inputs();
    // In order of time, so that each pass starts where the one before did, or later.
    std::vector<std::size_t> order(injections.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return injections[i].step; });
    std::vector<std::optional<Effect>> effects(injections.size());
    Checkpoint checkpoint{0, initial_state(simulator_.aig())};
    for (std::size_t first = 0; first < order.size(); first += lane_count - 1)
        run_pass(test, injections, std::span(order).subspan(first, std::min(lane_count - 1, order.size() - first)),
                 effects, checkpoint);
    return effects;
}

void FaultSimulator::run_pass(const Test& test, std::span<const Injection> all, std::span<const std::size_t> chosen,
                              std::vector<std::optional<Effect>>& effects, Checkpoint& checkpoint) {
    const std::size_t values = faulty_.design().netlist.input_width;
    const std::size_t width = masked_ ? 2 * values : values;
    std::vector<Bits> codes(chosen.size(), Bits(width));
    Lanes open = 0;
    Lanes lasting = 0;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        codes[i].assign(faulty_.offset(), faulty_.code(all[chosen[i]].fault));
        open |= lane_bit(i + 1);
        if (!all[chosen[i]].step) lasting |= lane_bit(i + 1);
    }
    for (std::size_t lane = 0; lane <= chosen.size(); ++lane) simulator_.set_state(lane, checkpoint.state);
    const std::uint64_t first_fault = all[chosen.front()].step.value_or(0);
    const std::uint64_t last_fault = all[chosen.back()].step.value_or(0);

    std::uint64_t step = checkpoint.step;
    std::uint64_t row_end = 0;
    for (const Row& row : test.rows) {
        row_end += row.repeat;
        Bits inputs(width);
        if (step < row_end) inputs.assign(0, row.inputs);
        if (row.unknown.width() != 0) inputs.assign(values, row.unknown);
        for (const std::uint64_t row_start = step; step < row_end; ++step) {
            if (step == first_fault) checkpoint = {step, simulator_.state(0)};
            if (step == row_start) simulator_.set_inputs(0, inputs);
            for (std::size_t i = 0;
                 i < chosen.size() && (step == row_start || (step >= first_fault && step <= last_fault + 1)); ++i)
                simulator_.set_inputs(i + 1, all[chosen[i]].step.value_or(step) == step ? inputs | codes[i] : inputs);
            simulator_.evaluate();
            work_ += simulator_.cost();
            const Lanes before = open;
            for (std::size_t output = 0; output < row.expected.care.width(); ++output) {
                for (Lanes lanes = row.expected.care[output] ? changed(output) & before : 0; lanes != 0;
                     lanes &= lanes - 1) {
                    const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
                    std::optional<Effect>& effect = effects[chosen[lane - 1]];
                    if (!effect) effect = {step, Bits(row.expected.care.width())};
                    effect->outputs.set(output, true);
                    open &= ~lane_bit(lane);
                }
            }
            simulator_.advance();
            if (step >= last_fault && step % 4 == 0) open &= lasting | in_other_states();
            if (open == 0) return;
        }
    }
}

Test fully_checked(const Test& test, const Interface& interface) {
    const std::size_t width = interface.output_width();
    Test checked{test.name};
    std::uint64_t opening = steps_before_opening_ends(test, interface);
    for (const Row& row : test.rows) {
        const std::uint64_t unchecked = std::min(opening, row.repeat);
        opening -= unchecked;
        const auto add = [&](Masked expected, std::uint64_t steps) {
            if (steps != 0)
                checked.append(
                    {.inputs = row.inputs, .expected = std::move(expected), .repeat = steps, .unknown = row.unknown});
        };
        add(Masked::unchecked(width), unchecked);
        add(Masked::exactly(Bits(width)), row.repeat - unchecked);
    }
    return checked;
}

}  // namespace hilt
