#include "host/design/design.hpp"

#include "host/design/equivalence.hpp"
#include "host/design/resets.hpp"
#include "host/design/stepping.hpp"
#include "host/design/wrapper.hpp"

namespace hilt {

Design load_design(const DesignOptions& options) {
    Design design{.copies = make_copies(options), .power_up = options.power_up};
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
    interface.resets = find_resets(design.netlist, interface.inputs, options, copies.top_place);
    interface.reset_steps = options.reset_steps;
    design.registers_without_reset = registers_without_reset(design.netlist, interface);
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
