#include "host/run/waveform/known_state.hpp"

#include <algorithm>

namespace hilt::measure {

KnownState::KnownState(const InstantLogic& logic)
    : logic_(logic),
      rails_(logic.netlist.aig, aig_, logic.netlist.input_width, roots()),
      simulator_(aig_, rails_.both(roots())) {}

std::vector<Lit> KnownState::roots() const {
    std::vector<Lit> lits = logic_.held;
    lits.insert(lits.end(), logic_.netlist.outputs.begin(), logic_.netlist.outputs.end());
    return lits;
}

void KnownState::evaluate(std::span<const Ternary> with_old, std::span<const Ternary> with_new) {
    for (const std::size_t lane : {0U, 1U}) {
        const Masked inputs = slice_of(lane == 0 ? with_old : with_new, 0, logic_.netlist.input_width);
        simulator_.set_inputs(lane, masked_inputs(inputs.value, ~inputs.care));
    }
    simulator_.evaluate();
}

void KnownState::take(std::span<const Ternary> with_old, std::span<const Ternary> with_new) {
    evaluate(with_old, with_new);
    simulator_.advance();
}

std::pair<Bits, bool> KnownState::look(std::span<const Ternary> inputs) {
    evaluate(inputs, inputs);
    Bits outputs(logic_.interface.output_width());
    for (std::size_t i = 0; i < outputs.width(); ++i) outputs.set(i, (knows(logic_.netlist.outputs[i]) & 3U) == 3);
    return {outputs, std::ranges::all_of(logic_.held, [&](Lit bit) { return (knows(bit) & 1U) != 0; })};
}

std::uint64_t KnownState::repeat_while_losing(std::span<const Ternary> inputs) {
    constexpr std::uint64_t patience = 64;
    std::vector<Lit> known = logic_.held;
    std::uint64_t needed = 0;
    for (std::uint64_t step = 0; !known.empty() && step <= needed + patience; ++step) {
        evaluate(inputs, inputs);
        if (std::erase_if(known, [&](Lit bit) { return (knows(bit) & 1U) == 0; }) != 0) needed = step;
        simulator_.advance();
    }
    return needed;
}

}  // namespace hilt::measure
