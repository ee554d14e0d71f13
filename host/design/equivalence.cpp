#include "host/design/equivalence.hpp"

#include <map>

#include "host/engine/abc.hpp"
#include "host/engine/copier.hpp"
#include "host/engine/rails.hpp"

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

}  // namespace

Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline) {
    Aig both;
    Copier copy_first(first.aig, both);
    Copier copy_second(second.aig, both);
    copy_first.copy_inputs(first.input_width);
    for (std::size_t i = 0; i < first.input_width; ++i) copy_second.bind(second.aig.inputs()[i], both.inputs()[i]);

    std::vector<Lit> of_first = first.outputs;
    std::vector<Lit> of_second = second.outputs;
    const auto others = observable_latches(second);
    for (const auto& [name, latch] : observable_latches(first)) {
        const auto other = others.find(name);
        if (other == others.end() || other->second.initial != latch.initial) continue;
        copy_second.bind(other->second.value, copy_first(latch.value));
        of_first.push_back(latch.next);
        of_second.push_back(other->second.next);
    }
    std::vector<Lit> compared = copy_first(of_first);
    for (const Lit lit : of_second) compared.push_back(copy_second(lit));
    copy_first.finish();
    copy_second.finish();

    const Rails rails(both, first.input_width, compared);
    Lit differs = never;
    for (std::size_t i = 0; i < of_first.size(); ++i) {
        for (const bool value : {false, true}) {
            const Lit here =
                both.differ(rails.surely(compared[i].is(value)), rails.surely(compared[of_first.size() + i].is(value)));
            differs = both.either(differs, here);
        }
    }
    const Answer answer = miter_differs(cone_of(both, std::span(&differs, 1)), deadline);
    if (answer == Answer::unknown) return answer;
    return answer == Answer::no ? Answer::yes : Answer::no;
}

}  // namespace hilt
