#include "host/model/design/equivalence.hpp"

#include <functional>
#include <map>
#include <set>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/prove/abc.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt {
namespace {

/// The latches that the outputs depend on, by name and by their place among those of that name.
std::map<std::pair<std::string, std::size_t>, Aig::Latch> observable_latches(const Netlist& netlist) {
    const std::vector<bool> needed = netlist.aig.cone(netlist.outputs);
    std::map<std::string, std::size_t> counts;
    std::map<std::pair<std::string, std::size_t>, Aig::Latch> latches;
    for (std::size_t i = 0; i < netlist.registers.size(); ++i) {
        const std::string& name = netlist.registers[i].name;
        const std::size_t bit = counts[name]++;
        if (needed[netlist.aig.latches()[i].value.node()]) latches[{name, bit}] = netlist.aig.latches()[i];
    }
    return latches;
}

/// Each output says that the two netlists differ: first in their outputs, and then in the next value of a register.
struct Miter {
    Circuit circuit;
    std::vector<std::string> registers;  ///< For the outputs after the first.
};

/// The registers that `shares` accepts are one with those of the same name, and their next values are compared too.
/// That makes the proof as easy as a combinational one, but a wrong match shows as a difference.
Miter miter_of(const Netlist& first, const Netlist& second, const std::function<bool(const std::string&)>& shares) {
    Aig both;
    Copier copy_first(first.aig, both);
    Copier copy_second(second.aig, both);
    copy_first.copy_inputs(first.input_width);
    const Lit unknown = both.add_input();
    for (const auto& [netlist, copy] : {std::pair(&first, &copy_first), std::pair(&second, &copy_second)}) {
        const std::vector<Lit>& inputs = netlist->aig.inputs();
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const Lit free = is_race_outcome(*netlist, i) ? never : unknown;
            copy->bind(inputs[i], i < first.input_width ? both.inputs()[i] : free);
        }
    }

    Word of_first;
    Word of_second;
    std::vector<std::string> registers;
    const auto others = observable_latches(second);
    for (const auto& [name, latch] : observable_latches(first)) {
        const auto other = others.find(name);
        if (!shares(name.first) || other == others.end() || other->second.initial != latch.initial) continue;
        copy_second.bind(other->second.value, copy_first(latch.value));
        registers.push_back(name.first);
        of_first.push_back(latch.next);
        of_second.push_back(other->second.next);
    }
    // What a large memory does not keep is made to depend on each bit of the address, so that those are compared too.
    Word picks;
    while (picks.size() < 5 && first.large_memories && second.large_memories) picks.push_back(both.add_input());
    for (const auto& [netlist, copy] : {std::pair(&first, &copy_first), std::pair(&second, &copy_second)}) {
        if (picks.empty()) break;
        for (const LargeMemories::Read& read : large_memories_of(*netlist).reads) {
            std::vector<Word> bits;
            for (const Lit bit : read.index) bits.push_back({(*copy)(bit)});
            for (const Lit bit : read.data) copy->bind(bit, both.differ(unknown, selected(both, bits, picks).front()));
        }
    }
    const Word outputs = copy_first(first.outputs);
    Word differences{!equal(both, outputs, copy_second(second.outputs))};
    for (std::size_t i = 0; i < of_first.size(); ++i) {
        const Lit next = copy_first(of_first[i]);
        differences.push_back(both.differ(next, copy_second(of_second[i])));
    }
    copy_first.finish();
    copy_second.finish();
    return {cone_of(both, differences), std::move(registers)};
}

/// One step of it, from any state.
Circuit with_free_latches(const Circuit& circuit) {
    Circuit step;
    Copier copy(circuit.aig, step.aig);
    for (const Aig::Latch& latch : circuit.aig.latches()) copy.bind(latch.value, step.aig.add_input());
    step.outputs = copy(circuit.outputs);
    return step;
}

/// Those whose next values differ in some random state. A latch that is always open may store anything.
std::set<std::string> differing_registers(const Miter& miter) {
    const Circuit step = with_free_latches(miter.circuit);
    Simulator simulator(step.aig, step.outputs);
    Random random(1);
    std::set<std::string> names;
    std::vector<std::uint64_t> words(words_for(step.aig.inputs().size()));
    for (int pass = 0; pass < 16; ++pass) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            for (std::uint64_t& word : words) word = random.word();
            simulator.set_inputs(lane, Bits::from_words(step.aig.inputs().size(), words));
        }
        simulator.evaluate();
        for (std::size_t i = 0; i < miter.registers.size(); ++i) {
            if (simulator[step.outputs[i + 1]] != 0) names.insert(miter.registers[i]);
        }
    }
    return names;
}

}  // namespace

bool is_race_outcome(const Netlist& netlist, std::size_t input) {
    return input >= netlist.input_width && input - netlist.input_width < netlist.free_inputs.size() &&
           netlist.free_inputs[input - netlist.input_width].of == of_race;
}

Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline) {
    const Miter shared = miter_of(first, second, [](const std::string&) { return true; });
    Answer answer = miter_differs(with_free_latches(shared.circuit), deadline);
    if (answer == Answer::yes && !shared.registers.empty()) {
        const std::set<std::string> apart = differing_registers(shared);
        const auto shares = [&](const std::string& name) { return !apart.contains(name); };
        answer = miter_differs(miter_of(first, second, shares).circuit, deadline);
    }
    if (answer == Answer::yes)
        answer = miter_differs(miter_of(first, second, [](const std::string&) { return false; }).circuit, deadline);
    if (answer == Answer::unknown) return answer;
    return answer == Answer::no ? Answer::yes : Answer::no;
}

}  // namespace hilt
