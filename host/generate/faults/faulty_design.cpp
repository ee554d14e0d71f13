#include "host/generate/faults/faulty_design.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "host/engine/graph/copier.hpp"
#include "host/frontend/load.hpp"
#include "host/model/design/equivalence.hpp"
#include "sim/verilator/verilator_target.hpp"

namespace hilt {
namespace {

/// The probes of the decisions that make up the gates of pulsed clocks, in every instance that shares their text. With
/// a fault in it a gate would be none, and a pulse would no longer stand for both edges.
std::vector<std::uint64_t> keys_of_gates(const Design& design) {
    const DecisionTable& table = design.table;
    std::set<PointId> of_gates;
    for (const Clock& clock : design.interface.clocks) {
        for (const std::uint64_t key : clock.gate_keys) of_gates.insert(table.keys.at(key).value().id);
    }
    // Each sample has the clock at one level. The decisions that only work out an enable do not read it.
    std::set<Place> places;
    for (const Probe& probe : design.netlist.probes) {
        if (of_gates.contains(probe.point) && std::ranges::any_of(probe.conditions, &Lit::is_constant))
            places.insert(table.points[probe.point].place);
    }
    std::vector<std::uint64_t> keys;
    for (const auto& [key, point] : table.keys) {
        if (point && point->id != table.predicate_point() && places.contains(table.points[point->id].place))
            keys.push_back(key);
    }
    return keys;
}

Design load_with_faults(DesignOptions options, const Design& original, DesignOptions::Faults faults) {
    options.faults = faults;
    options.faultless_keys = keys_of_gates(original);
    try {
        return load_design(options);
    } catch (const Error& error) {
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.message = "hilt cannot put faults into this design: " + diagnostic.message;
        diagnostic.hint =
            "a decision on a clock, or on the index of a loop, may have to stay constant; other criteria still work";
        throw Error(error.status(), diagnostic);
    }
}

Netlist without_faults(const Netlist& faulty, std::size_t own_inputs) {
    Netlist netlist{.input_width = own_inputs, .registers = faulty.registers};
    Copier copy(faulty.aig, netlist.aig);
    copy.copy_inputs(own_inputs);
    for (std::size_t i = own_inputs; i < faulty.aig.inputs().size(); ++i) {
        if (i < faulty.input_width || is_race_outcome(faulty, i)) copy.bind(faulty.aig.inputs()[i], never);
    }
    for (const Aig::Latch& latch : faulty.aig.latches()) copy(latch.value);
    netlist.outputs = copy(faulty.outputs);
    copy.finish();
    return netlist;
}

}  // namespace

FaultyDesign::FaultyDesign(DesignOptions options, const Design& original, DesignOptions::Faults faults,
                           const Deadline& deadline)
    : design_(load_with_faults(std::move(options), original, faults)) {
    const Answer answer = are_equivalent(original.netlist, without_faults(design_.netlist, offset()), deadline);
    if (answer == Answer::no || design_.table.points.size() != original.table.points.size()) {
        throw tool_error(
            "not-equivalent"_name, "the copy of the design that takes faults is not equivalent to the original",
            "this is a fault in hilt, and no result would be trustworthy; please report it with the design");
    }
    is_faithful_ = answer == Answer::yes;
}

Bits FaultyDesign::code(const Fault& fault) const {
    const FaultLayout& layout = table().layout;
    Bits bits(layout.width(), static_cast<std::uint64_t>(fault.kind));
    bits.assign(FaultLayout::kind_width, Bits(layout.index_width, fault.index));
    bits.assign(FaultLayout::kind_width + layout.index_width, Bits(layout.key_width, fault.key));
    bits.assign(layout.width() - layout.pattern_width, fault.pattern);
    return bits;
}

Test FaultyDesign::injected(const Test& test, const std::optional<Injection>& injection, std::uint64_t steps) const {
    Test result{test.name};
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (const std::uint64_t end = std::min(step + row.repeat, steps); step < end;) {
            const bool is_on = injection && injection->step.value_or(step) == step;
            std::uint64_t until = end;
            if (injection && injection->step >= step) until = std::min(end, *injection->step + (is_on ? 1 : 0));
            Bits inputs(design_.interface.input_width());
            inputs.assign(0, row.inputs);
            if (is_on) inputs.assign(offset(), code(injection->fault));
            result.rows.push_back({std::move(inputs), row.expected, until - step});
            step = until;
        }
    }
    return result;
}

void FaultyDesign::confirm(const Test& test, std::span<const std::pair<Injection, Effect>> claims, std::size_t jobs) {
    if (claims.empty()) return;
    if (!simulator_) {
        simulator_ =
            open_verilator(design_.for_simulation(Variant::instrumented), design_.interface, std::nullopt, jobs);
    }
    const auto respond = [&](const Test& one) { return play_test(*simulator_, design_.interface, one); };
    const Trace good = respond(injected(test, std::nullopt, test.steps()));
    for (const auto& [injection, effect] : claims) {
        const Bits changed = respond(injected(test, injection, effect.step + 1)).at(effect.step) ^ good.at(effect.step);
        if ((changed & effect.outputs) == effect.outputs) continue;
        throw tool_error(
            "disagreement"_name,
            fmt::format("prediction and measurement disagree: in test {}, step {}, a planted fault changes the "
                        "netlist's outputs and not Verilator's",
                        test.name, effect.step),
            "look for a race between blocking assignments, or report this; no report was written");
    }
}

}  // namespace hilt
