#include "host/model/design/equivalence.hpp"

#include <map>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/prove/abc.hpp"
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

/// With `share`, registers of one name are one register, and their next values are compared too. That makes the proof
/// as easy as a combinational one, but a wrong match shows as a difference.
Circuit miter(const Netlist& first, const Netlist& second, bool share) {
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

    std::vector<Lit> of_first = first.outputs;
    std::vector<Lit> of_second = second.outputs;
    const auto others = observable_latches(second);
    for (const auto& [name, latch] : observable_latches(first)) {
        const auto other = others.find(name);
        if (!share || other == others.end() || other->second.initial != latch.initial) continue;
        copy_second.bind(other->second.value, copy_first(latch.value));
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
    of_first = copy_first(of_first);
    const Lit differs = !equal(both, of_first, copy_second(of_second));
    copy_first.finish();
    copy_second.finish();
    return cone_of(both, std::span(&differs, 1));
}

/// One step of it, from any state.
Circuit with_free_latches(const Circuit& circuit) {
    Circuit step;
    Copier copy(circuit.aig, step.aig);
    for (const Aig::Latch& latch : circuit.aig.latches()) copy.bind(latch.value, step.aig.add_input());
    step.outputs = copy(circuit.outputs);
    return step;
}

}  // namespace

bool is_race_outcome(const Netlist& netlist, std::size_t input) {
    return input >= netlist.input_width && input - netlist.input_width < netlist.free_inputs.size() &&
           netlist.free_inputs[input - netlist.input_width].of == of_race;
}

Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline) {
    const Circuit shared = miter(first, second, true);
    Answer answer = miter_differs(with_free_latches(shared), deadline);
    if (answer == Answer::yes && !shared.aig.latches().empty()) answer = miter_differs(shared, deadline);
    if (answer == Answer::yes) answer = miter_differs(miter(first, second, false), deadline);
    if (answer == Answer::unknown) return answer;
    return answer == Answer::no ? Answer::yes : Answer::no;
}

}  // namespace hilt
