#include "host/frontend/load.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "host/frontend/synthesis/clock.hpp"
#include "host/frontend/synthesis/delayed_clocks.hpp"
#include "host/frontend/synthesis/stepping.hpp"
#include "host/frontend/synthesis/synthesised.hpp"
#include "host/frontend/verilog/delays.hpp"
#include "host/frontend/verilog/read.hpp"
#include "host/model/design/assumptions.hpp"
#include "host/model/design/equivalence.hpp"
#include "host/model/design/promises.hpp"
#include "host/model/design/races.hpp"
#include "host/model/design/resets.hpp"
#include "host/model/design/selection.hpp"

namespace hilt {

namespace {

/// Proofs are to hold whatever a black box gives, so its output is a reset only if the user says so.
std::vector<Port> possible_resets(const Design& design, const DesignOptions& options) {
    std::vector<Port> inputs = design.interface.inputs;
    if (!options.resets_high.empty() || !options.resets_low.empty()) return inputs;
    for (const BlackBox& box : design.table.omissions.black_boxes)
        std::erase_if(inputs, [&](const Port& port) { return std::ranges::count(box.driven, port.name) != 0; });
    return inputs;
}

/// Neither a monitor nor a fault may change what the clocks are.
void check_clocks(const std::vector<Clock>& expected, const std::vector<Clock>& found, const DesignOptions& options) {
    const auto kind = [](const Clock& clock) { return std::tie(clock.name, clock.rising, clock.is_toggled); };
    if (std::ranges::equal(expected, found, {}, kind, kind)) return;
    if (!options.monitor.empty()) {
        throw input_error(
            "monitor-clock"_name, {options.monitor.string()},
            "the monitor has a clock or an edge that the design has not",
            "clock it as the design is clocked; for a design without registers, name a port with --clock");
    }
    throw input_error("fault-in-clock"_name, {}, "a fault in the logic of a clock would change what a step is",
                      "choose a module below that logic with --top");
}

void build_netlists(Design& design, const Synthesised& copy, const DesignOptions& options) {
    const Clocking clocking(design.interface);
    design.netlist = build_netlist(copy.wiring, design.table, clocking, options, Extent::steps);
    design.hardware = build_netlist(copy.wiring, design.table, clocking, options, Extent::hardware);
    const Aig& steps = design.netlist.aig;
    Word& nodes = design.hardware_nodes = Word(steps.size(), unset);
    nodes.front() = never;
    for (std::uint32_t i = 1; i < steps.size(); ++i) {
        const auto [kind, index, left, right] = steps.node(Lit::of(i));
        if (kind == Aig::Kind::input && index < design.netlist.input_width)
            nodes[i] = design.hardware.aig.inputs()[index];
        if (kind == Aig::Kind::gate && nodes[left.node()] != unset && nodes[right.node()] != unset)
            nodes[i] = design.hardware.aig.both(design.in_hardware(left), design.in_hardware(right));
    }
}

void add_zero_premises(Design& design, const DesignOptions& options) {
    std::set<std::size_t> used;
    for (const FreeInput& input : design.hardware.free_inputs) {
        if (input.kind == FreeInput::Kind::power_up && input.of) used.insert(*input.of);
    }
    const bool is_for_all = options.power_up == PowerUp::zero;
    for (const std::size_t i : used)
        design.premises.push_back(
            {Premise::Kind::zero, i, "power-up zero" + (is_for_all ? "" : ":" + options.zero_patterns[i])});
    const std::string& top = design.table.top;
    for (const std::string& pattern : options.zero_patterns) {
        const auto matches = [&](const Register& bit) { return names_instance(pattern, top + "." + bit.name, top); };
        if (std::ranges::any_of(design.netlist.registers, matches)) continue;
        throw input_error("no-match"_name, {},
                          fmt::format("--power-up 'zero:{}' matches no register and no memory", pattern),
                          "give the path of one, or of an instance, as in zero:core.ram; '*' stands for any text");
    }
    if (is_for_all) return;
    std::erase_if(design.registers_without_reset,
                  [&](const std::string& name) { return zero_statement(options, top, name).has_value(); });
}

void add_reset_premises(Design& design) {
    const Interface& interface = design.interface;
    const std::vector<bool> granted = granted_resets(design.netlist, interface);
    const std::string length =
        fmt::format("{} {}{}", interface.reset_steps, interface.has_plain_clock() ? "step" : "round",
                    interface.reset_steps == 1 ? "" : "s");
    for (std::size_t i = 0; i < granted.size(); ++i) {
        design.premises.push_back({Premise::Kind::reset, i,
                                   fmt::format("{}{} for {}", reset_prefix, interface.resets[i].name, length),
                                   granted[i]});
    }
}

void add_ratio_premise(Design& design) {
    std::string periods;
    for (const Clock& clock : design.interface.clocks) {
        if (clock.period != 0) periods += fmt::format(" {}:{}", clock.name, clock.period);
        if (clock.phase != 0) periods += fmt::format(":{}", clock.phase);
    }
    if (!periods.empty()) design.premises.push_back({Premise::Kind::promise, 0, "clocks" + periods});
}

void add_promise_premise(Design& design) {
    const auto is_deviation = [](const FreeInput& input) {
        return input.kind == FreeInput::Kind::promise && input.of == of_promises;
    };
    if (std::ranges::any_of(design.hardware.free_inputs, is_deviation))
        design.premises.push_back({Premise::Kind::promise, of_promises, std::string(promise_premise)});
}

Design load_bare(DesignOptions options) {
    options.predicates.clear();
    options.faults = DesignOptions::Faults::none;
    auto [table, sources] = read_verilog(options);
    Design design{.table = std::move(table),
                  .sources = std::move(sources),
                  .power_up = options.power_up,
                  .zero_patterns = options.zero_patterns,
                  .depth = options.depth,
                  .has_first_rules = options.has_first_rules,
                  .aims_at_opening = !options.decisions};
    const Synthesised copy(design, Variant::instrumented);
    FoundClocks found = find_clocks(copy.wiring, design.table, options);

    Interface& interface = design.interface;
    interface.top = design.table.top;
    interface.clocks = std::move(found.clocks);
    interface.has_derived_clocks = found.has_derived_clocks;
    interface.inputs = design.table.packed(true, interface.clocks);
    interface.outputs = design.table.packed(false);
    build_netlists(design, copy, options);
    find_resets(interface, design.netlist, possible_resets(design, options), options, design.table.top_place);
    design.registers_without_reset = registers_without_reset(design.netlist, interface);
    add_zero_premises(design, options);
    add_reset_premises(design);
    add_ratio_premise(design);
    std::ranges::copy(race_warnings(design.netlist), std::back_inserter(design.table.warnings));
    return design;
}

/// Predicates and faults go into the instrumented copy alone, and only once the clock is known. So they have no say in
/// the interface, and the proof of equivalence shows that they leave the design as it is.
void add_extras(Design& design, DesignOptions options) {
    const Clocking clocking(design.interface);
    options.clocks.clear();
    for (const Clock& clock : clocking.clocks()) options.clocks.push_back({clock.name, clock.period, clock.phase});
    auto [with, sources] = read_verilog(options, clocking.clocks());
    design.sources.instrumented = sources.instrumented;
    DecisionTable& table = design.table;
    table.keys = std::move(with.keys);
    table.files = std::move(with.files);
    table.predicate_count = with.predicate_count;
    table.faults = std::move(with.faults);
    if (table.faults) {
        table.points = std::move(with.points);  // They have further blind spots.
        table.ports.push_back({.name = "hilt__fault", .width = table.faults->layout.width()});
        design.interface.inputs = table.packed(true, clocking.clocks());
    }
    const Synthesised copy(design, Variant::instrumented);
    const std::vector<Clock> found = find_clocks(copy.wiring, table, options).clocks;
    check_clocks(clocking.clocks(), found, options);
    for (std::size_t i = 0; i < found.size(); ++i) design.interface.clocks[i].gate_keys = found[i].gate_keys;
    build_netlists(design, copy, options);
    // A monitor's registers may be the first that need it.
    if (options.power_up == PowerUp::zero &&
        std::ranges::count(design.premises, Premise::Kind::zero, &Premise::kind) == 0)
        add_zero_premises(design, options);
    design.predicates = std::move(options.predicates);
    if (design.netlist.predicates.size() != design.predicates.size())
        throw std::logic_error("synthesis has lost the probe of the predicates");
    settle_assumptions(design);
}

Netlist netlist_of(const Design& design, Variant variant, Extent extent) {
    const DesignOptions options{
        .power_up = design.power_up, .zero_patterns = design.zero_patterns, .has_first_rules = design.has_first_rules};
    Synthesised copy(design, variant);
    if (extent == Extent::simulated) mark_delayed_clocks(copy, delayed_names(copy.sources));
    return build_netlist(copy.wiring, design.table, Clocking(design.interface), options, extent);
}

}  // namespace

Design load_design(const DesignOptions& options) {
    Design design = load_bare(options);
    if (!options.predicates.empty() || options.faults != DesignOptions::Faults::none) add_extras(design, options);
    add_promise_premise(design);
    std::vector<bool> granted(design.interface.resets.size());
    for (const std::size_t i : chosen_premises(design, granted_premises(design), Premise::Kind::reset))
        granted[i] = true;
    // The others count only where these do not suffice, to tell which holes they would close.
    if (const std::vector all(granted.size(), true); all != granted)
        mark_defining_resets(design.hardware, design.netlist, design.interface, all);
    mark_defining_resets(design.hardware, design.netlist, design.interface, granted);
    return design;
}

Netlist simulated_netlist(const Design& design) {
    return netlist_of(design, Variant::instrumented, Extent::simulated);
}

bool prove_instrumentation(const Design& design, const Deadline& deadline) {
    const Answer answer = are_equivalent(netlist_of(design, Variant::plain, Extent::steps), design.netlist, deadline);
    if (answer == Answer::no) {
        throw tool_error(
            "not-equivalent"_name, "the instrumented copy of the design is not equivalent to the original",
            "this is a fault in hilt, and no result would be trustworthy; please report it with the design");
    }
    return answer == Answer::yes;
}

}  // namespace hilt
