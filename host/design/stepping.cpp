#include "host/design/stepping.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "host/design/wrapper.hpp"

namespace hilt {
namespace {

/// The input bit and the edge behind each trigger, or a constant for a clock that is tied off.
struct TriggerSource {
    Lit source;
    std::optional<std::size_t> input;
};

std::vector<TriggerSource> trace_triggers(const Wiring& wiring) {
    Aig aig;
    Connector connect(wiring, aig);
    for (const Lit input : wiring.inputs) connect.bind(input, aig.add_input());
    std::vector<TriggerSource> sources;
    for (const Trigger& trigger : wiring.triggers) {
        const Lit source = connect(trigger.clock.is(trigger.rising));
        const Aig::Node& node = aig.node(source);
        const bool is_port = node.kind == Aig::Kind::input && node.index < wiring.inputs.size();
        sources.push_back({source, is_port ? std::optional<std::size_t>(node.index) : std::nullopt});
    }
    return sources;
}

void add_probe(Netlist& netlist, const Copies& copies, Lit enable, const Word& arguments, Connector& connect) {
    const std::optional<ProbedPoint> point = probed_point(copies.keys, arguments, connect);
    if (!point) return;
    Probe probe{point->id, enable, connect(arguments.at(64))};
    for (std::size_t i = 0; i < point->conditions; ++i) probe.conditions.push_back(connect(arguments.at(65 + i)));
    if (point->id == copies.predicate_point()) {
        netlist.predicates = std::move(probe.conditions);
    } else {
        netlist.probes.push_back(std::move(probe));
    }
}

}  // namespace

std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect) {
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < 64 && i < arguments.size(); ++i) {
        if (connect(arguments[i]) == always) key |= std::uint64_t{1} << i;
    }
    const auto found = keys.find(key);
    if (found == keys.end()) throw std::logic_error("the netlist has a probe that the source does not");
    return found->second;
}

std::optional<Clock> find_clock(const Wiring& wiring, const Copies& copies, const std::string& given) {
    const std::vector<Port> ports = pack_ports(copies.ports, true);
    const std::string one_domain = "choose a module with one clock with --top";
    std::optional<Clock> clock;
    const std::vector<TriggerSource> sources = trace_triggers(wiring);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const auto& [source, input] = sources[i];
        if (source.is_constant()) continue;
        const Place place = wiring.place(*wiring.triggers[i].cell);
        const auto port = std::ranges::find(ports, input.value_or(wiring.inputs.size()), &Port::offset);
        if (port == ports.end() || port->width != 1) {
            const auto named = wiring.describe(wiring.triggers[i].clock);
            throw input_error(place,
                              fmt::format("the clock here{} is not a one-bit input of the top module; hilt tests one "
                                          "clock domain at a time",
                                          named ? fmt::format(", '{}',", named->first) : ""),
                              "use a clock enable in place of a gated or divided clock, or " + one_domain);
        }
        if (clock && clock->name != port->name) {
            throw input_error(
                place,
                fmt::format("the design has two clocks, '{}' and '{}'; hilt tests one clock domain at a time",
                            clock->name, port->name),
                one_domain);
        }
        if (clock && clock->rising == source.negated()) {
            throw input_error(place, fmt::format("the design uses both edges of '{}'; a step has one", clock->name),
                              "choose a module that uses one edge with --top");
        }
        clock = Clock{port->name, !source.negated()};
    }
    if (given.empty() || (clock && clock->name == given)) return clock;
    if (clock) {
        throw input_error(copies.top_place, fmt::format("the design's clock is '{}', not '{}'", clock->name, given),
                          "leave out --clock");
    }
    const auto port = std::ranges::find(ports, given, &Port::name);
    if (port == ports.end() || port->width != 1) {
        throw input_error(copies.top_place, fmt::format("'{}' has no one-bit input '{}'", copies.top, given),
                          "leave out --clock: this design has no registers to clock");
    }
    return Clock{given};
}

Netlist build_netlist(const Wiring& wiring, const Copies& copies, const std::optional<Clock>& clock, PowerUp power_up) {
    Netlist netlist{.constants = {wiring.constants.begin(), wiring.constants.end()}};
    Aig& aig = netlist.aig;
    // A step settles twice: on the new inputs, and again after the edge, while those inputs still stand. Latches and
    // asynchronous resets act both times.
    Connector before(wiring, aig);
    Connector after(wiring, aig);
    for (const Port& port : pack_ports(copies.ports, true)) {
        const bool is_clock = clock && clock->name == port.name;
        for (std::size_t i = port.offset; i < port.offset + port.width; ++i) {
            const Lit input = is_clock ? Lit::constant(!clock->rising) : aig.add_input();
            before.bind(wiring.inputs[i], input);
            after.bind(wiring.inputs[i], input ^ is_clock);
        }
    }
    netlist.input_width = aig.inputs().size();

    RegisterBit place;
    for (const Storage& bit : wiring.storage) {
        const bool continues = !netlist.registers.empty() && netlist.registers.back().name == bit.name;
        place = continues ? RegisterBit{place.id, place.bit + 1} : RegisterBit{aig.add_register()};
        before.bind(bit.stored, aig.add_latch(bit.initial.value_or(false), bit.in_memory ? RegisterBit{} : place));
        netlist.registers.push_back({bit.name, bit.initial.has_value(), bit.in_memory});
    }
    if (power_up == PowerUp::unknown) {
        const Lit first_step = aig.add_latch(true);
        aig.set_next(first_step, never);
        netlist.registers.push_back({.has_initial = true});
        for (std::size_t i = 0; i < wiring.storage.size(); ++i) {
            const Storage& bit = wiring.storage[i];
            if (bit.initial) continue;
            netlist.registers[i].power_up = aig.add_input();
            before.bind(bit.stored, aig.choose(first_step, netlist.registers[i].power_up, before(bit.stored)));
        }
    }

    const std::vector<TriggerSource> sources = trace_triggers(wiring);
    const auto ticks = [&](std::optional<std::size_t> trigger) {
        return trigger && !sources[*trigger].source.is_constant();
    };
    for (const Storage& bit : wiring.storage)
        after.bind(bit.stored, before(ticks(bit.trigger) ? bit.clocked : bit.value));
    for (std::size_t i = 0; i < wiring.storage.size(); ++i) {
        const Storage& bit = wiring.storage[i];
        const bool settled = !clock || (after(bit.load) == before(bit.load) && after(bit.loaded) == before(bit.loaded));
        aig.set_next(aig.latches()[i].value, after(settled ? bit.stored : bit.value));
        if (bit.trigger) netlist.registers[i].asynchronous_reset = before(bit.load);
    }

    const std::vector<Port> outputs = pack_ports(copies.ports, false);
    if (!outputs.empty()) std::ranges::transform(wiring.outputs, std::back_inserter(netlist.outputs), std::ref(before));
    for (const Print& print : wiring.prints) {
        const Lit enable = print.trigger && !ticks(print.trigger) ? never : before(print.enable);
        if (enable != never) add_probe(netlist, copies, enable, print.arguments, before);
    }
    return netlist;
}

}  // namespace hilt
