#include "host/run/waveform/known_state.hpp"

#include <algorithm>

namespace hilt::measure {

KnownState::KnownState(const InstantLogic& logic)
    : logic_(logic),
      rails_(logic.netlist.aig, aig_, logic.netlist.input_width, roots()),
      simulator_(aig_, rails_.both(roots())) {
    const std::span outputs = std::span(logic.netlist.outputs).first(logic.interface.output_width());
    const auto known = [&](Aig& aig, const ArraySimulator::Surely& surely) {
        std::vector<Word> groups(1);
        for (const Lit output : outputs) groups.front().push_back(aig.either(surely(output), surely(!output)));
        return groups;
    };
    while (logic.netlist.large_memories && arrays_.size() < 2) arrays_.emplace_back(logic.netlist, outputs, known);
}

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

void KnownState::run_arrays(std::span<const Ternary> with_old, std::span<const Ternary> with_new) {
    for (std::size_t lane = 0; lane < arrays_.size(); ++lane) {
        Block block{.pieces = {{.first_step = array_steps_, .steps = 1}}, .steps = 1};
        for (const Ternary word : lane == 0 ? with_old : with_new) {
            block.inputs.push_back(word.ones);
            block.unknown.push_back(word.unknown);
        }
        arrays_[lane].run(block);
    }
    ++array_steps_;
}

void KnownState::take(std::span<const Ternary> with_old, std::span<const Ternary> with_new) {
    evaluate(with_old, with_new);
    simulator_.advance();
    run_arrays(with_old, with_new);
}

std::pair<Bits, bool> KnownState::look(std::span<const Ternary> inputs) {
    evaluate(inputs, inputs);
    Bits outputs(logic_.interface.output_width());
    for (std::size_t i = 0; i < outputs.width(); ++i) outputs.set(i, (knows(logic_.netlist.outputs[i]) & 3U) == 3);
    run_arrays(inputs, inputs);
    if (!arrays_.empty()) {
        const auto known_in = [&](const ArraySimulator& lane) {
            return Bits::from_words(outputs.width(), std::span(lane.values(0), outputs.words().size()));
        };
        outputs = known_in(arrays_.front()) & known_in(arrays_.back());
    }
    return {outputs, std::ranges::all_of(logic_.held, [&](Lit bit) { return (knows(bit) & 1U) != 0; })};
}

std::uint64_t KnownState::steps_to_forget(std::span<const Ternary> inputs) {
    const std::uint64_t patience = 64 + (2 * logic_.clocking.table().size());
    const Simulator before = simulator_;
    std::vector<Lit> known = logic_.held;
    std::uint64_t needed = 0;
    for (std::uint64_t step = 0; !known.empty() && step <= needed + patience; ++step) {
        evaluate(inputs, inputs);
        if (std::erase_if(known, [&](Lit bit) { return (knows(bit) & 1U) == 0; }) != 0) needed = step;
        simulator_.advance();
    }
    simulator_ = before;
    return needed;
}

}  // namespace hilt::measure
