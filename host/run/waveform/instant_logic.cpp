#include "host/run/waveform/instant_logic.hpp"

#include <algorithm>
#include <map>

#include "host/frontend/synthesis/synthesised.hpp"

namespace hilt::measure {
namespace {

constexpr std::size_t most_variables = 64;

void seek_ports(const Design& design, const std::vector<Port>& ports, std::size_t offset,
                std::vector<Signal>& signals) {
    for (const Port& port : ports) {
        const TopPort& declared = *std::ranges::find(design.table.ports, port.name, &TopPort::name);
        const std::size_t elements = std::max<std::size_t>(declared.elements.size(), 1);
        for (std::size_t i = 0, width = port.width / elements; i < elements; ++i) {
            signals.push_back({port.name + (declared.elements.empty() ? "" : declared.elements[i]), width,
                               offset + port.offset + (i * width), true, declared.ascends});
        }
    }
}

}  // namespace

InstantLogic::InstantLogic(const Design& measured)
    : InstantNetlist(build_instant_netlist(Synthesised(measured, Variant::instrumented).wiring, measured.table,
                                           Clocking(measured.interface),
                                           {.power_up = measured.power_up, .zero_patterns = measured.zero_patterns})),
      design(measured),
      interface(design.interface),
      clock_bit(interface.input_width()),
      active_level(Clocking(interface).level(StepPhase::Kind::edge)),
      input_words(words_for(netlist.input_width)),
      sought{interface.top},
      probes_of(design.table.points.size()),
      has_same_probes(std::ranges::equal(netlist.probes, design.netlist.probes, {}, &Probe::point, &Probe::point)),
      outputs(Bits::ones(interface.output_width())),
      inputs(netlist.input_width),
      loading(inputs) {
    for (std::size_t i = 0; i < netlist.probes.size(); ++i) probes_of[netlist.probes[i].point].push_back(i);
    inputs.assign(0, Bits::ones(clock_bit));
    driven = inputs;
    driven.set(clock_bit, !interface.clocks.empty());
    const std::vector<bool> is_read = netlist.aig.cone(loads, Aig::Reach::one_step);
    for (std::size_t i = 0; i <= clock_bit; ++i) loading.set(i, is_read[netlist.aig.inputs()[i].node()]);
    loads_state =
        std::ranges::any_of(netlist.aig.latches(), [&](const Aig::Latch& bit) { return is_read[bit.value.node()]; });

    seek_ports(design, interface.inputs, 0, sought.signals);
    seek_ports(design, interface.outputs, input_words * 64, sought.signals);
    for (const Clock& clock : interface.clocks) sought.signals.push_back({clock.name, 1, clock_bit});
    std::map<std::string, Word> named;
    for (std::size_t i = 0; i < settled.size(); ++i) {
        const Register& bit = netlist.registers[i];
        if (!bit.in_memory && (named.size() < most_variables || named.contains(bit.name)))
            named[bit.name].push_back(settled[i]);
    }
    netlist.outputs.resize(words_for(interface.output_width()) * 64, never);
    for (const auto& [name, bits] : named) {
        variables.push_back({name, bits.size(), (input_words * 64) + netlist.outputs.size(), false});
        sought.signals.push_back(variables.back());
        netlist.outputs.insert(netlist.outputs.end(), bits.begin(), bits.end());
    }
    sought.words = input_words + words_for(netlist.outputs.size());
}

}  // namespace hilt::measure
