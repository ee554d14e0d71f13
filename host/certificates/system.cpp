#include "host/certificates/system.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace hilt::certificates {

System::System(const Design& design, const std::vector<std::string>& assumed) : copy(design.netlist.aig, aig) {
    const Netlist& netlist = design.netlist;
    copy.copy_inputs(netlist.aig.inputs().size());
    // Latches come before all gates, so that a latch stands for any class of equal signals that has one.
    std::map<std::string, std::size_t> bits;
    for (std::size_t i = 0; i < netlist.registers.size(); ++i) {
        const std::string& name = netlist.registers[i].name;
        signals.emplace_back(copy(netlist.aig.latches()[i].value), Signal{"register", name, bits[name]++});
    }
    Lit opened = always;
    for (std::size_t steps = 1; steps <= design.interface.opening_steps(); ++steps) {
        const Lit earlier = std::exchange(opened, aig.add_latch(false));
        aig.set_next(opened, earlier);
        signals.emplace_back(opened, Signal{"after", "", steps});
    }
    if (!assumed.empty()) was_legal = aig.add_latch(true);

    for (const Reset& reset : design.interface.resets) {
        copy.bind(netlist.aig.inputs()[reset.offset],
                  aig.choose(opened, aig.inputs()[reset.offset], Lit::constant(reset.active_high)));
    }
    for (const Port& port : design.interface.inputs) {
        for (std::size_t bit = 0; bit < port.width; ++bit)
            signals.emplace_back(copy(netlist.aig.inputs()[port.offset + bit]), Signal{"input", port.name, bit});
    }
    for (std::size_t i = netlist.input_width; i < aig.inputs().size(); ++i)
        signals.emplace_back(aig.inputs()[i], Signal{"unknown", "", i - netlist.input_width});
    copy(netlist.everything());
    copy.finish();

    legal = was_legal;
    for (const Assumption& assumption : design.assumptions) {
        if (std::ranges::find(assumed, design.text_of(assumption)) == assumed.end()) continue;
        const Lit holds = copy(netlist.predicates[assumption.predicate]);
        legal = aig.both(legal, assumption.in_opening ? holds : aig.either(!opened, holds));
    }
    if (!assumed.empty()) aig.set_next(was_legal, legal);
    counts = aig.both(legal, opened);
}

}  // namespace hilt::certificates
