#include "host/generate/certificates/claims.hpp"

#include <algorithm>

#include <fmt/format.h>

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
    for (const auto& [objective, status, evidence, finding] : coverage) {
        if (!is_sequential(status, finding) || is_about_outputs(finding)) continue;
        Claim claim = claim_about(objective, design.table.points);
        if (objective.is_condition()) claim.condition = objective.condition();
        for (const Probe& probe : design.hardware.probes) {
            if (!claim.condition && probe.point == objective.point)
                claim.ways.push_back({probe.enable, probe.outcome.is(objective.branch().outcome)});
        }
        add(claims, finding.premises, std::move(claim));
    }
}

void add_properties(Claims& claims, const Design& design, const PropertyResults& properties) {
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& predicate = design.predicates[i];
        const bool is_target = predicate.role == Predicate::Role::target;
        if (!is_target && predicate.role != Predicate::Role::assertion) continue;
        // A merged report may have several entries for it.
        for (const PropertyResult& entry : properties) {
            if (entry.name != predicate.name || entry.is_target != is_target ||
                entry.place.line != predicate.place.line || entry.place.column != predicate.place.column ||
                !entry.proof || entry.proof->method == to_text(ProofMethod::combinational))
                continue;
            const Premises implied = implied_premises(design, entry.proof->assumptions);
            add(claims, entry.proof->premises.value_or(std::vector(implied.begin(), implied.end())),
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

Claim claim_about(Objective objective, const std::vector<Point>& points) {
    const auto [point, place, text, name] = source_of(objective, points);
    if (objective.is_condition()) return {place, fmt::format("{} '{}'", name, text)};
    return {place, point.is_arm() ? "this arm" : fmt::format("the {}", name)};
}

Claims sequential_claims(const Design& design, const Report& report) {
    Claims claims;
    add_coverage(claims, design, report.coverage);
    for (const Section& section : report.sections) {
        if (const auto* properties = std::get_if<PropertyResults>(&section.data))
            add_properties(claims, design, *properties);
    }
    if (report.classes) add_cells(claims, design, *report.classes);
    return claims;
}

}  // namespace hilt::certificates
