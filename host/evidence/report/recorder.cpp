#include "host/evidence/report/recorder.hpp"

#include <tuple>
#include <utility>

#include "host/evidence/report/totals.hpp"
#include "host/model/design/premises.hpp"

namespace hilt {
namespace {

/// Of one decision in one test. Past it, a wide decision may lose unique-cause pairs, and gains none.
constexpr std::size_t most_vectors = 65536;
/// Under the other criteria, vectors are remembered only to save work.
constexpr std::size_t most_remembered = 256;

}  // namespace

Ledger::Ledger(const std::vector<Point>& points, Criterion criterion)
    : points_(points), criterion_(criterion), seen_(points.size()) {}

bool Ledger::is_new(Seen& seen, const Point& point, const Sighting& sighting) const {
    const bool has_room =
        seen.vectors.size() < (criterion_ == Criterion::unique_cause ? most_vectors : most_remembered);
    if (has_room) seen.vectors.insert(sighting.conditions);
    const Bits deciding = point.tree.deciding(sighting.conditions);
    bool gives_more = criterion_ == Criterion::unique_cause && has_room && deciding.any();
    for (const bool value : {false, true}) {
        Bits& halves = seen.halves[(value ? 2 : 0) + (sighting.outcome ? 1 : 0)];
        if (halves.width() != deciding.width()) halves = Bits(deciding.width());
        const Bits with = halves | (deciding & (value ? sighting.conditions : ~sighting.conditions));
        gives_more = std::exchange(halves, with) != with || gives_more;
    }
    return gives_more;
}

void Ledger::add(PointId point, const Sighting& sighting, bool conditions_known) {
    Seen& seen = seen_[point];
    if (!seen.is_used || seen.test != sighting.test) seen = {sighting.test, true};
    const bool is_new_outcome = !std::exchange(seen.outcomes[sighting.outcome ? 1 : 0], true);
    if (!is_new_outcome && (!conditions_known || seen.vectors.contains(sighting.conditions))) return;
    const bool can_pair =
        conditions_known && (criterion_ != Criterion::observable || (is_observed && is_observed(point, sighting)));
    if ((can_pair && is_new(seen, points_[point], sighting)) || is_new_outcome)
        kept_.push_back({point, sighting, can_pair});
}

std::vector<Measured> Ledger::take() {
    seen_.assign(points_.size(), {});
    return std::exchange(kept_, {});
}

Counter count(const Report& report, const std::function<bool(const TestResult&)>& wanted) {
    Counter counter(report.points, report.criterion);
    counter.is_observed = [](PointId, const Sighting&) { return true; };  // The ledger has seen to that.
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        if (wanted(report.results.at(sighting.test))) counter.add(point, sighting, is_known);
    }
    return counter;
}

Counter count_passing(const Report& report) {
    return count(report, [](const TestResult& result) { return !result.has_failed && result.has_finished; });
}

void explain_the_rest(const Objectives& holes, Findings& findings, std::string_view reason) {
    const Finding finding{.reason = std::string(reason)};
    for (const ConditionId condition : holes.conditions) findings.conditions.try_emplace(condition, finding);
    for (const Branch branch : holes.branches) findings.branches.try_emplace(branch, finding);
}

void withdraw_proofs(const Report& report, Findings& findings) {
    const auto withdraw = [](auto& found, auto objective, const auto& is_refuted) {
        const auto entry = found.find(objective);
        if (entry != found.end() && rests_on_reset(entry->second) && is_refuted(entry->second))
            entry->second = {.reason = "a test that does not open with the inferred reset reaches it"};
    };
    std::vector<bool> opens;
    opens.reserve(report.tests.size());
    for (const Test& test : report.tests) opens.push_back(opens_with_reset(test, report.interface));
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        if (opens.at(sighting.test)) continue;
        withdraw(findings.branches, Branch{point, sighting.outcome}, [](const Finding&) { return true; });
        // Under the observable criterion the ledger keeps too little of such a test to tell what it has shown.
        const bool may_show_any = report.criterion == Criterion::observable;
        const Bits deciding =
            is_known || may_show_any ? report.points[point].tree.deciding(sighting.conditions) : Bits();
        for (std::uint32_t index = 0; index < deciding.width(); ++index) {
            const bool value = sighting.conditions[index];
            withdraw(findings.conditions, ConditionId{point, index}, [&](const Finding& proof) {
                return may_show_any || (deciding[index] && proof.never_decides_when != !value);
            });
        }
    }
}

void blame_failures(const Report& report, Findings& findings) {
    withdraw_proofs(report, findings);
    const Counter all = count(report, [](const TestResult& result) { return result.has_finished; });
    const Objectives missed = all.holes();
    Findings of_all = findings;
    explain_the_rest(missed, of_all, "");
    std::ignore = all.conclude(of_all);

    const Objectives holes = count_passing(report).holes();
    const auto blame = [](const auto& open, const auto& anyway, auto& into) {
        const std::set others(anyway.begin(), anyway.end());
        for (const auto objective : open) {
            if (!others.contains(objective)) into[objective] = {.reason = std::string(only_failing_tests)};
        }
    };
    blame(holes.conditions, missed.conditions, findings.conditions);
    blame(holes.branches, missed.branches, findings.branches);
}

}  // namespace hilt
