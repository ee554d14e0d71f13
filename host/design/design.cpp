#include "host/design/design.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "host/design/assumptions.hpp"
#include "host/design/equivalence.hpp"
#include "host/design/resets.hpp"
#include "host/design/stepping.hpp"
#include "host/design/wrapper.hpp"

namespace hilt {

namespace {

/// Proofs are to hold whatever a black box gives, so its output is a reset only if the user says so.
std::vector<Port> possible_resets(const Design& design, const DesignOptions& options) {
    std::vector<Port> inputs = design.interface.inputs;
    if (!options.resets_high.empty() || !options.resets_low.empty()) return inputs;
    for (const BlackBox& box : design.copies.omissions.black_boxes)
        std::erase_if(inputs, [&](const Port& port) { return std::ranges::count(box.driven, port.name) != 0; });
    return inputs;
}

Design load_bare(DesignOptions options) {
    options.predicates.clear();
    options.faults = DesignOptions::Faults::none;
    Design design{.copies = make_copies(options), .power_up = options.power_up, .depth = options.depth};
    const Copies& copies = design.copies;
    const SourceSet sources = sources_for_synthesis(copies, Variant::instrumented);
    const Cells cells = synthesise(sources);
    const Wiring wiring(cells, sources);
    const std::optional<Clock> clock = find_clock(wiring, copies, options.clock);
    design.netlist = build_netlist(wiring, copies, clock, options.power_up);

    Interface& interface = design.interface;
    interface.top = copies.top;
    interface.inputs = pack_ports(copies.ports, true, clock ? clock->name : "");
    interface.outputs = pack_ports(copies.ports, false);
    if (clock) interface.clocks.push_back(*clock);
    interface.resets = find_resets(design.netlist, possible_resets(design, options), options, copies.top_place);
    interface.reset_steps = options.reset_steps;
    design.registers_without_reset = registers_without_reset(design.netlist, interface);
    return design;
}

/// Predicates and faults go into the instrumented copy alone, and only once the clock is known. So they have no say in
/// the interface, and the proof of equivalence shows that they leave the design as it is.
void add_extras(Design& design, DesignOptions options) {
    const std::vector<Clock>& clocks = design.interface.clocks;
    options.clock = clocks.empty() ? "" : clocks.front().name;
    Copies with = make_copies(options, clocks.empty() || clocks.front().rising);
    Copies& copies = design.copies;
    copies.instrumented = std::move(with.instrumented);
    copies.keys = std::move(with.keys);
    copies.files = std::move(with.files);
    copies.predicate_count = with.predicate_count;
    copies.faults = std::move(with.faults);
    if (copies.faults) {
        copies.points = std::move(with.points);  // They have further blind spots.
        copies.ports.push_back({.name = "hilt__fault", .width = copies.faults->layout.width()});
        design.interface.inputs = pack_ports(copies.ports, true, options.clock);
    }

    const SourceSet sources = sources_for_synthesis(copies, Variant::instrumented);
    const Cells cells = synthesise(sources);
    const Wiring wiring(cells, sources);
    const std::optional<Clock> clock = find_clock(wiring, copies, options.clock);
    if (clock && (clocks.empty() || clock->rising != clocks.front().rising)) {
        throw input_error(
            {options.monitor.string()}, "the monitor has a clock or an edge that the design has not",
            "clock it as the design is clocked; for a design without registers, name a port with --clock");
    }
    design.netlist = build_netlist(wiring, copies, clock, options.power_up);
    design.predicates = std::move(options.predicates);
    if (design.netlist.predicates.size() != design.predicates.size())
        throw std::logic_error("synthesis has lost the probe of the predicates");
    settle_assumptions(design);
}

}  // namespace

Design load_design(const DesignOptions& options) {
    Design design = load_bare(options);
    if (!options.predicates.empty() || options.faults != DesignOptions::Faults::none) add_extras(design, options);
    return design;
}

bool prove_instrumentation(const Design& design, const Deadline& deadline) {
    const SourceSet sources = sources_for_synthesis(design.copies, Variant::plain);
    const Cells cells = synthesise(sources);
    const std::vector<Clock>& clocks = design.interface.clocks;
    const Netlist plain = build_netlist(Wiring(cells, sources), design.copies,
                                        clocks.empty() ? std::nullopt : std::optional(clocks.front()), design.power_up);
    const Answer answer = are_equivalent(plain, design.netlist, deadline);
    if (answer == Answer::no) {
        throw tool_error(
            "the instrumented copy of the design is not equivalent to the original",
            "this is a fault in hilt, and no result would be trustworthy; please report it with the design");
    }
    return answer == Answer::yes;
}

}  // namespace hilt
