#include "host/frontend/synthesis/clock.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hilt {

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

std::optional<Clock> find_clock(const Wiring& wiring, const DecisionTable& table, const std::string& given) {
    const std::vector<Port> ports = table.packed(true);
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
            throw input_error("derived-clock"_name, place,
                              fmt::format("the clock here{} is not a one-bit input of the top module; hilt tests one "
                                          "clock domain at a time",
                                          named ? fmt::format(", '{}',", named->first) : ""),
                              "use a clock enable in place of a gated or divided clock, or " + one_domain);
        }
        if (clock && clock->name != port->name) {
            throw input_error(
                "two-clocks"_name, place,
                fmt::format("the design has two clocks, '{}' and '{}'; hilt tests one clock domain at a time",
                            clock->name, port->name),
                one_domain);
        }
        if (clock && clock->rising == source.negated()) {
            throw input_error("both-edges"_name, place,
                              fmt::format("the design uses both edges of '{}'; a step has one", clock->name),
                              "choose a module that uses one edge with --top");
        }
        clock = Clock{port->name, !source.negated()};
    }
    if (given.empty() || (clock && clock->name == given)) return clock;
    if (clock) {
        throw input_error("wrong-clock"_name, table.top_place,
                          fmt::format("the design's clock is '{}', not '{}'", clock->name, given), "leave out --clock");
    }
    const auto port = std::ranges::find(ports, given, &Port::name);
    if (port == ports.end() || port->width != 1) {
        throw input_error("unknown-port"_name, table.top_place,
                          fmt::format("'{}' has no one-bit input '{}'", table.top, given),
                          "leave out --clock: this design has no registers to clock");
    }
    return Clock{given};
}

}  // namespace hilt
