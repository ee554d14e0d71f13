// What a report says of a diagram's assertions and targets, and of each class in each state, as literals of the
// netlist.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"

namespace hilt::check {
namespace {

void read_properties(Evidence& evidence) {
    const Design& design = *evidence.design;
    std::set<const Json*> known;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& predicate = design.predicates[i];
        const bool is_target = predicate.role == Predicate::Role::target;
        if (!is_target && predicate.role != Predicate::Role::assertion) continue;
        const char* kind = is_target ? "target" : "assertion";
        const std::string name = fmt::format("{} '{}'", kind, predicate.name);
        bool is_listed = false;
        for (const Json& entry : evidence.section("properties")) {
            if (entry.at("kind") != kind || entry.at("name") != predicate.name ||
                entry.at("line") != predicate.place.line || entry.at("column") != predicate.place.column)
                continue;
            is_listed = true;
            const Json& status = entry.at("status");
            const bool is_impossible = status == (is_target ? "unreachable" : "proved");
            const bool happens = status == (is_target ? "reached" : "refuted");
            if (is_impossible || happens || status == "unknown") known.insert(&entry);
            // In a merged report, these name their tests as their own runs do, and are confirmed there.
            if (!is_impossible && !(happens && evidence.bundle.runs.empty())) continue;
            evidence.events.push_back({{design.netlist.predicates[i].is(is_target)},
                                       is_impossible,
                                       predicate.place,
                                       is_target ? name : "the failure of " + name,
                                       &entry,
                                       {design.hardware.predicates[i].is(is_target)}});
        }
        if (!is_listed) evidence.reject(predicate.place, "the report leaves out " + name);
    }
    if (known.size() != evidence.section("properties").size())
        evidence.reject("'properties' has an entry that is not the design's, or a status that means nothing");
}

/// The user's propositions, or else each distinct condition that reads only inputs that are no resets.
std::vector<Lit> propositions_of(const Design& design) {
    const Netlist& netlist = design.netlist;
    std::vector<Lit> lits;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        if (design.predicates[i].role == Predicate::Role::proposition) lits.push_back(netlist.predicates[i]);
    }
    if (!lits.empty()) return lits;
    std::vector<bool> of_inputs(netlist.aig.size());
    for (std::uint32_t i = 1; i < of_inputs.size(); ++i) {
        const Aig::Node& node = netlist.aig.node(Lit::of(i));
        of_inputs[i] = node.kind == Aig::Kind::gate
                           ? of_inputs[node.left.node()] && of_inputs[node.right.node()]
                           : node.kind == Aig::Kind::input && node.index < netlist.input_width &&
                                 std::ranges::count(design.interface.resets, node.index, &Reset::offset) == 0;
    }
    std::vector<Probe> probes = netlist.probes;
    std::ranges::stable_sort(
        probes, {}, [&](const Probe& probe) { return std::tie(design.table.points[probe.point].place, probe.point); });
    for (const Probe& probe : probes) {
        for (const Lit lit : design.table.points[probe.point].is_arm() ? std::vector{probe.enable} : probe.conditions) {
            if (of_inputs[lit.node()]) lits.push_back(lit);
            of_inputs[lit.node()] = false;
        }
    }
    return lits;
}

/// For each class, the truth of its propositions, and the release of each reset that they do not read.
std::vector<std::vector<Lit>> class_literals(const Design& design, const Json& table) {
    const Aig& aig = design.netlist.aig;
    const std::vector<Lit> propositions = propositions_of(design);
    const std::vector<bool> read = aig.cone(propositions);
    std::vector<std::vector<Lit>> classes;
    for (const Json& each : table) {
        std::vector<Lit>& lits = classes.emplace_back();
        const std::string truth = each.at("truth");
        if (truth.size() != propositions.size() || truth.find_first_not_of("TF-") != std::string::npos)
            throw std::out_of_range("a class is not over the design's propositions");
        for (std::size_t i = 0; i < truth.size(); ++i) {
            if (truth[i] != '-') lits.push_back(propositions[i].is(truth[i] == 'T'));
        }
        for (const Reset& reset : design.interface.resets) {
            if (const Lit input = aig.inputs()[reset.offset]; !read[input.node()])
                lits.push_back(input.is(!reset.active_high));
        }
    }
    return classes;
}

void read_cells(Evidence& evidence, const Json& classes) {
    const Design& design = *evidence.design;
    const Json& table = classes.at("table");
    const std::vector<std::vector<Lit>> literals = class_literals(design, table);
    std::map<Json, std::size_t> counts;
    std::size_t rows = 0;
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& state = design.predicates[i];
        if (state.role != Predicate::Role::state) continue;
        const Json& row = classes.at("states").at(rows++);
        evidence.expect(row, {{"name", as_reported(state.name)}, {"text", as_reported(state.text)}}, "a state");
        for (std::size_t index = 0; index < table.size(); ++index) {
            const Json& cell = row.at("classes").at(index);
            const Json& status = cell.at("status");
            ++counts[status];
            if (status == "unknown") continue;
            evidence.events.push_back(
                {literals[index], status != "covered", state.place,
                 fmt::format("class {} in state '{}'", table[index].at("name").get<std::string>(), state.name), &cell});
            Event& event = evidence.events.back();
            for (const Lit lit : event.lits) event.in_hardware.push_back(design.in_hardware(lit));
            event.in_hardware.push_back(design.hardware.predicates[i]);
            event.lits.push_back(design.netlist.predicates[i]);
        }
    }
    if (rows != classes.at("states").size()) evidence.reject("'classes' has a state that bundle.json has not");
    evidence.expect(classes, {{"count", table.size()}}, "the classes");
    evidence.expect(classes.at("pairs"),
                    {{"total", rows * table.size()},
                     {"covered", counts["covered"]},
                     {"unreachable", counts["unreachable"]},
                     {"unknown", counts["unknown"]}},
                    "the classes' pairs");
}

}  // namespace

void read_events(Evidence& evidence) {
    read_properties(evidence);
    if (const Json& classes = evidence.report.at("classes"); !classes.is_null()) read_cells(evidence, classes);
}

}  // namespace hilt::check
