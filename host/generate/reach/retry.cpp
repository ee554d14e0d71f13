#include "host/generate/reach/retry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hilt {
namespace {

constexpr std::size_t most_dropped_singly = 8;

/// What to try to do without, in order: all assumptions, then each premise.
std::vector<Premises> premises_to_drop(const Design& design) {
    std::vector<Premises> drops(1);
    for (const Premise& premise : design.premises) {
        const bool is_assumption = premise.kind == Premise::Kind::assumption;
        if (is_assumption) drops.front().insert(premise.text);
        const std::size_t count = design.assumptions.size();
        if (!is_assumption || (count > 1 && count <= most_dropped_singly)) drops.push_back({premise.text});
    }
    return drops;
}

void word_proof(Finding& finding, const Design& design, const Premises& premises, bool is_reached_without) {
    const std::string others = list_premises(finding, design, premises);
    if (!finding.assumptions.empty()) {
        const std::string named = fmt::format("the assumption{} `{}`", finding.assumptions.size() == 1 ? "" : "s",
                                              fmt::join(finding.assumptions, "` and `"));
        if (design.may_end_every_test) {
            finding = {.reason = fmt::format("only {} could rule it out, and no test was found that keeps to all "
                                             "assumptions for ever",
                                             named)};
            return;
        }
        finding.reason = (is_reached_without ? "ruled out by " : finding.reason + "; proved under ") + named;
    }
    finding.reason += others;
}

/// One step from any state needs no power-up, and no opening unless an assumption begins to hold where that ends.
Premises premises_of_one_step(const Design& design) {
    Premises premises = granted_premises(design);
    for (const Premise& premise : design.premises) {
        if (design.assumptions.empty() && premise.kind != Premise::Kind::promise) premises.erase(premise.text);
    }
    return premises;
}

/// Puts a proof under fewer premises in the place of the first.
void replace_proof(Finding& first, Finding again, const Design& design) {
    // The first search knew more of the enclosing branches, and so had the better words.
    if (design.assumptions.empty()) again.reason = first.reason;
    // Its clauses were hints, so PDR has had a part in this proof if it had one in the first.
    if (again.proof != ProofMethod::combinational) again.proof = std::max(again.proof, first.proof);
    first = std::move(again);
}

/// The premises of each proof that may need any, by index.
using Needs = std::map<std::size_t, Premises>;

/// Those that have some of `drop`, by what is left without.
std::map<Premises, std::vector<std::size_t>> groups_without(const Needs& needs, const Premises& drop) {
    std::map<Premises, std::vector<std::size_t>> groups;
    for (const auto& [i, premises] : needs) {
        Premises fewer = premises;
        if (std::erase_if(fewer, [&](const std::string& text) { return drop.contains(text); }) != 0)
            groups[fewer].push_back(i);
    }
    return groups;
}

}  // namespace

SearchSettings briefly(SearchSettings settings) {
    settings.most_effort = std::min(settings.most_effort, 1);
    settings.deadline = settings.deadline.within(settings.deadline.remaining() / 2);
    return settings;
}

void qualify_proofs(const Design& design, std::span<const Unmet> unmet, const Grounds& grounds, const Retry& retry,
                    const SearchSettings& settings) {
    const Premises granted = granted_premises(design);
    const auto certificate = grounds.certificate(granted, with_grace(settings.deadline));
    const Premises of_one_step = premises_of_one_step(design);
    Needs needs;
    for (std::size_t i = 0; i < unmet.size(); ++i) {
        Finding& finding = *unmet[i].finding;
        const bool is_over_time = finding.proof > ProofMethod::combinational;
        if (is_over_time) finding.certificate = certificate;
        if (finding.is_proof()) needs[i] = is_over_time ? granted : of_one_step;
    }
    std::vector<bool> is_reached_unassumed(unmet.size());
    const std::vector<Premises> drops = premises_to_drop(design);
    for (const Premises& drop : drops) {
        for (const auto& [fewer, group] : groups_without(needs, drop)) {
            if (settings.deadline.expired()) break;
            ProofAttempt attempt{{fewer}, briefly(settings)};
            for (const std::size_t i : group) add_certificate(attempt.hints, unmet[i].finding->certificate);
            std::vector<Retried> again = retry(attempt, group);
            for (std::size_t n = 0; n < group.size(); ++n) {
                const std::size_t i = group[n];
                if (&drop == &drops.front()) is_reached_unassumed[i] = again[n].is_reached;
                if (!again[n].finding.is_proof()) continue;
                needs[i] = fewer;
                replace_proof(*unmet[i].finding, std::move(again[n].finding), design);
            }
        }
    }
    for (const auto& [i, premises] : needs) word_proof(*unmet[i].finding, design, premises, is_reached_unassumed[i]);
}

}  // namespace hilt
