#include "host/evidence/report/credit.hpp"

#include <algorithm>
#include <tuple>

#include "host/evidence/report/totals.hpp"
#include "host/model/design/premises.hpp"

namespace hilt {

Pairs count(const Report& report, const std::function<bool(const TestResult&)>& wanted) {
    Pairs pairs(report.points, report.criterion);
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        if (wanted(report.results.at(sighting.test))) pairs.add(point, sighting, is_known);
    }
    return pairs;
}

Pairs count_passing(const Report& report) {
    return count(report, [](const TestResult& result) { return !result.has_failed && result.has_finished; });
}

void withdraw_proofs(const Report& report, Findings& findings) {
    const auto withdraw = [&](Objective objective, std::optional<bool> deciding_value = {}) {
        const auto entry = findings.find(objective);
        if (entry == findings.end() || !rests_on_reset(entry->second)) return;
        if (!deciding_value || entry->second.never_decides_when != !*deciding_value)
            entry->second = {.reason = "a test that does not open with the inferred reset reaches it"};
    };
    std::vector<bool> opens;
    opens.reserve(report.tests.size());
    for (const Test& test : report.tests) opens.push_back(opens_with_reset(test, report.interface));
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        if (opens.at(sighting.test)) continue;
        withdraw(Objective::of(Branch{point, sighting.outcome}));
        if (report.criterion == Criterion::observable) {
            // Too little of such a test is recorded to tell what it has shown.
            for (std::uint32_t index = 0; index < sighting.conditions.width(); ++index)
                withdraw(Objective::of(ConditionId{point, index}));
        } else if (is_known) {
            for (const Half& half : halves_in(point, report.points[point].tree, sighting.conditions, sighting.outcome))
                withdraw(Objective::of(half.condition), half.value);
        }
    }
}

void blame_failures(const Report& report, Findings& findings) {
    withdraw_proofs(report, findings);
    const Pairs all = count(report, [](const TestResult& result) { return result.has_finished; });
    const Objectives missed = all.holes();
    Findings of_all = findings;
    explain_the_rest(missed, of_all, "");
    std::ignore = all.conclude(of_all);

    for (const Objective hole : count_passing(report).holes()) {
        if (!std::ranges::binary_search(missed, hole)) findings[hole] = {.reason = std::string(only_failing_tests)};
    }
}

}  // namespace hilt
