#include "host/generate/certificates/claims.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/evidence/report/json_text.hpp"
#include "host/generate/classes/input_space.hpp"
#include "host/generate/classes/states.hpp"
#include "host/generate/faults/observable.hpp"

namespace hilt::certificates {
namespace {

using Claims = std::map<Premises, std::vector<Claim>>;

bool is_sequential(Status status, const Finding& finding) {
    return status == Status::unreachable && finding.proof != ProofMethod::combinational;
}

void add(Claims& claims, const std::vector<std::string>& premises, Claim claim) {
    claims[{premises.begin(), premises.end()}].push_back(std::move(claim));
}

void add_coverage(Claims& claims, const Design& design, const Coverage& coverage) {
    const std::vector<Point>& points = design.copies.points;
    for (PointId id = 0; id < coverage.conditions.size(); ++id) {
        for (std::uint32_t index = 0; index < coverage.conditions[id].size(); ++index) {
            const ConditionResult& result = coverage.conditions[id][index];
            if (!is_sequential(result.status, result.finding) || is_about_outputs(result.finding)) continue;
            const Condition& condition = points[id].conditions[index];
            add(claims, result.finding.premises,
                {condition.place, fmt::format("condition '{}'", condition.text), ConditionId{id, index}});
        }
    }
    for (const BranchResult& result : coverage.branches) {
        if (!is_sequential(result.status, result.finding)) continue;
        const auto [id, outcome] = result.branch;
        Claim claim{points[id].place, points[id].is_arm() ? "this arm" : fmt::format("the {} branch", outcome)};
        for (const Probe& probe : design.hardware.probes) {
            if (probe.point == id) claim.ways.push_back({probe.enable, probe.outcome.is(outcome)});
        }
        add(claims, result.finding.premises, std::move(claim));
    }
}

void add_properties(Claims& claims, const Design& design, const Json& properties) {
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& predicate = design.predicates[i];
        const bool is_target = predicate.role == Predicate::Role::target;
        if (!is_target && predicate.role != Predicate::Role::assertion) continue;
        // A merged report may have several entries for it.
        for (const Json& entry : properties) {
            if (entry.at("name") != predicate.name || entry.at("kind") != (is_target ? "target" : "assertion") ||
                entry.at("line") != predicate.place.line || entry.at("column") != predicate.place.column ||
                entry.value("proof", "combinational") == "combinational")
                continue;
            const Premises premises = entry.value("premises", implied_premises(design, entry.at("assumptions")));
            add(claims, {premises.begin(), premises.end()},
                {predicate.place,
                 fmt::format("'{}'", predicate.name),
                 std::nullopt,
                 {{design.hardware.predicates[i].is(is_target)}},
                 false});
        }
    }
}

void add_cells(Claims& claims, const Design& design, const ClassResults& results) {
    const std::vector<std::size_t> states = states_of(design);
    std::optional<InputSpace> space;
    for (std::size_t row = 0; row < results.states.size(); ++row) {
        for (std::size_t index = 0; index < results.classes.size(); ++index) {
            const ClassResults::Cell& cell = results.states[row].cells[index];
            if (!is_sequential(cell.status, cell.finding)) continue;
            if (!space) space.emplace(design);
            const Word way = class_in_state(*space, results.classes[index].truth, states.at(row));
            add(claims, cell.finding.premises,
                {design.predicates[states[row]].place,
                 fmt::format("class {} in state '{}'", results.classes[index].name, results.states[row].name),
                 std::nullopt,
                 {way},
                 false});
        }
    }
}

}  // namespace

Claims sequential_claims(const Design& design, const Report& report) {
    Claims claims;
    add_coverage(claims, design, report.coverage);
    for (const Section& section : report.sections) {
        if (section.key == "properties") add_properties(claims, design, parse_json(section.json));
    }
    if (report.classes) add_cells(claims, design, *report.classes);
    return claims;
}

}  // namespace hilt::certificates
