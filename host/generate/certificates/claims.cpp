#include "host/generate/certificates/claims.hpp"

#include <utility>

#include <fmt/format.h>

#include "host/generate/classes/input_space.hpp"
#include "host/generate/classes/states.hpp"
#include "host/generate/faults/observable.hpp"

namespace hilt::certificates {
namespace {

bool is_sequential(Status status, const Finding& finding) {
    return status == Status::unreachable && finding.proof != ProofMethod::combinational;
}

Claim claim_in(Status& status, Finding& finding, Place place, std::string name) {
    return {.place = std::move(place),
            .name = std::move(name),
            .premises = {finding.premises.begin(), finding.premises.end()},
            .certificate = std::exchange(finding.certificate, nullptr),
            .withdraw = [&](const std::string& reason) {
                status = Status::unknown;
                finding = {.reason = reason};
            }};
}

void add_coverage(std::vector<Claim>& claims, const Design& design, Coverage& coverage) {
    for (auto& [objective, status, evidence, finding] : coverage) {
        const bool is_flip = status == Status::unreachable && is_about_outputs(finding);
        if (!is_flip && !is_sequential(status, finding)) continue;
        const auto [point, place, text, kind] = source_of(objective, design.table.points);
        std::string name = point.is_arm() ? "this arm" : fmt::format("the {}", kind);
        if (objective.is_condition()) name = fmt::format("{} '{}'", kind, text);
        Claim& claim = claims.emplace_back(claim_in(status, finding, place, name));
        claim.objective = objective;
        claim.is_about_outputs = is_flip;
    }
}

void add_properties(std::vector<Claim>& claims, const Design& design, Section& section) {
    for (std::size_t i = 0; i < design.predicates.size(); ++i) {
        const Predicate& predicate = design.predicates[i];
        const bool is_target = predicate.role == Predicate::Role::target;
        if (!is_target && predicate.role != Predicate::Role::assertion) continue;
        // A merged report may have several entries for it.
        for (PropertyResult& entry : std::get<PropertyResults>(section.data)) {
            if (entry.name != predicate.name || entry.is_target != is_target ||
                entry.place.line != predicate.place.line || entry.place.column != predicate.place.column ||
                !entry.proof || entry.proof->method == to_text(ProofMethod::combinational))
                continue;
            const auto& listed = entry.proof->premises;
            claims.push_back({.place = predicate.place,
                              .name = fmt::format("'{}'", predicate.name),
                              .premises = listed ? Premises(listed->begin(), listed->end())
                                                 : implied_premises(design, entry.proof->assumptions),
                              .aim = {design.hardware.predicates[i].is(is_target)},
                              .withdraw = [&](const std::string& reason) {
                                  entry.status = PropertyResult::Status::unknown;
                                  entry.proof.reset();
                                  entry.reason = reason;
                                  add_totals(section);
                              }});
        }
    }
}

void add_cells(std::vector<Claim>& claims, const Design& design, ClassResults& results) {
    const std::vector<std::size_t> states = states_of(design);
    std::optional<InputSpace> space;
    for (std::size_t row = 0; row < results.states.size(); ++row) {
        for (std::size_t index = 0; index < results.classes.size(); ++index) {
            ClassResults::Cell& cell = results.states[row].cells[index];
            if (!is_sequential(cell.status, cell.finding)) continue;
            if (!space) space.emplace(design);
            claims.push_back(
                claim_in(cell.status, cell.finding, design.predicates[states.at(row)].place,
                         fmt::format("class {} in state '{}'", results.classes[index].name, results.states[row].name)));
            claims.back().aim = class_in_state(*space, results.classes[index].truth, states[row]);
        }
    }
}

}  // namespace

std::vector<Claim> claims_of(const Design& design, Report& report) {
    std::vector<Claim> claims;
    add_coverage(claims, design, report.coverage);
    for (Section& section : report.sections) {
        if (std::holds_alternative<PropertyResults>(section.data)) add_properties(claims, design, section);
    }
    if (report.classes) add_cells(claims, design, *report.classes);
    return claims;
}

}  // namespace hilt::certificates
