#include "host/generate/certificates/system.hpp"

#include <map>

namespace hilt::certificates {
namespace {

/// Gives the graph its inputs. Returns the latch that assumptions need.
Lit begin_graph(Aig& aig, const Design& design, const Premises& premises) {
    while (aig.inputs().size() < design.hardware.input_width) aig.add_input();
    return chosen_premises(design, premises, Premise::Kind::assumption).empty() ? always : aig.add_latch(true);
}

}  // namespace

System::System(const Design& design, const Premises& premises)
    : was_legal(begin_graph(aig, design, premises)),
      copy(design, {premises}, aig, design.hardware.everything()),
      legal(aig.both(was_legal, aig.all(copy.rules))) {
    if (was_legal != always) aig.set_next(was_legal, legal);
    const Netlist& hardware = design.hardware;
    const auto add = [&](Lit lit, Signal signal) {
        if (lit != unset) signals.emplace_back(lit, std::move(signal));
    };
    std::map<std::string, std::size_t> bits;
    for (std::size_t i = 0; i < hardware.registers.size(); ++i) {
        const std::string& name = hardware.registers[i].name;
        const std::size_t bit = bits[name]++;
        add(copy.image(hardware.aig.latches()[i].value), {"register", name, bit});
        if (copy.undefined.contains(i)) add(copy.undefined.at(i), {"undefined", name, bit});
    }
    for (std::size_t i = 0; i < copy.after.size(); ++i) add(copy.after[i], {"after", "", i + 1});
    for (const Port& port : design.interface.inputs) {
        for (std::size_t bit = 0; bit < port.width; ++bit)
            add(aig.inputs()[port.offset + bit], {"input", port.name, bit});
    }
    for (std::size_t i = 0; const std::size_t rest : design.interface.rests())
        add(aig.inputs()[rest], {"rest", "", i++});
    for (std::size_t i = 0; i < hardware.free_inputs.size(); ++i)
        add(copy.image(hardware.aig.inputs()[hardware.input_width + i]), {"free", "", i});
}

}  // namespace hilt::certificates
