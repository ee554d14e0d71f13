#include "host/app/merge/doubtful_proofs.hpp"

#include <algorithm>

#include "host/evidence/report/credit.hpp"
#include "host/generate/faults/observable.hpp"

namespace hilt {

bool DoubtfulProofs::is_doubtful(const Finding& finding) const {
    return !std::ranges::all_of(finding.premises, [&](const std::string& text) { return granted_.contains(text); });
}

Findings DoubtfulProofs::without(Findings findings, bool has_earlier_rules) {
    std::erase_if(findings, [&](const auto& entry) {
        const bool is_doubted = is_doubtful(entry.second) || (has_earlier_rules && entry.second.is_proof());
        if (is_doubted) doubted_.insert(entry.first);
        return is_doubted;
    });
    return findings;
}

void DoubtfulProofs::withdraw_others(Report& report) const {
    const Interface& interface = design_.interface;
    const bool tests_do_all =
        !design_.hardware.has_timing() && interface.rests().empty() && granted_ == all_premises(design_);
    const bool do_resets_stand =
        interface.has_stated_resets() ||
        std::ranges::all_of(report.tests, [&](const Test& test) { return opens_with_reset(test, interface); });
    // A doubtful proof that is true all the same is given its premises.
    const auto holds = [&](Finding& proof) {
        if (is_doubtful(proof)) {
            if (!tests_do_all) return false;
            proof.reason += list_premises(proof, design_, implied_premises(design_, proof.assumptions));
        }
        return do_resets_stand || !rests_on_reset(proof);
    };
    for (std::size_t row = 0; report.classes && row < report.classes->states.size(); ++row) {
        for (ClassResults::Cell& cell : report.classes->states[row].cells) {
            if (cell.status == Status::unreachable && !holds(cell.finding))
                cell = {.status = Status::unknown,
                        .finding = {.reason = "its stored proof may not hold for these runs"}};
        }
    }
    const auto section = std::ranges::find(report.sections, "mutation", &Section::key);
    if (section == report.sections.end()) return;
    for (MutantResult& mutant : std::get<Mutation>(section->data).mutants) {
        if (mutant.fate != MutantResult::Fate::equivalent) continue;
        const ListedProof listed = mutant.proof.value_or(ListedProof());
        Finding proof{.assumptions = listed.assumptions,
                      .premises = listed.premises.value_or(std::vector<std::string>{""})};
        if (mutant.proof && holds(proof)) {
            mutant.proof->premises = proof.premises;
        } else {
            mutant.fate = MutantResult::Fate::survived;
            mutant.proof.reset();
        }
    }
    add_totals(*section);
}

void DoubtfulProofs::prove_again(const Report& report, Findings& findings) const {
    Objectives holes = count_passing(report).holes();
    std::erase_if(holes, [&](Objective hole) {
        return !doubted_.contains(hole) || (findings.contains(hole) && findings.at(hole).is_proof());
    });
    if (holes.empty()) return;
    const Deadline deadline(Deadline::Seconds(120));
    const GeneratorOptions options{report.criterion, {.deadline = deadline, .most_effort = 3}};
    const Findings again =
        report.criterion == Criterion::observable
            ? explain_unobserved(
                  design_, FaultyDesign(report.provenance.design, design_, DesignOptions::Faults::decisions, deadline),
                  holes, options)
            : explain_holes(design_, holes, options);
    for (const auto& [objective, finding] : again) findings[objective] = finding;
}

}  // namespace hilt
