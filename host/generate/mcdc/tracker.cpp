#include "host/generate/mcdc/tracker.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/model/design/large_memories.hpp"

namespace hilt {

Tracker::Tracker(Problem& problem, Search& search, const Objectives& objectives, Criterion criterion,
                 const Deadline& deadline)
    // No model checks the opening, so a test makes little use of what it covers there.
    : problem_(problem), search_(search), goals_(search, problem.aig(), problem.graph().past_opening()) {
    if (criterion == Criterion::unique_cause) unique_cause_.emplace(problem, goals_, deadline);
    for (const Objective objective : objectives) rows_.push_back({objective});
    // The search takes goals in order, and those of conditions are the harder ones.
    for (const bool of_conditions : {false, true}) {
        for (Tracked& row : rows_) {
            if (row.objective.is_condition() == of_conditions)
                row.ways = problem.ways(row.objective, [&](Goal goal) { return goals_.id_of(goal); });
        }
    }
}

void Tracker::review(Tracked& row) {
    // A unique-cause pair is a masking pair too, so a proof that there is no masking pair serves both criteria.
    std::vector<PairGoals> alive = row.ways;
    std::erase_if(alive, [&](PairGoals way) { return goals_.proof(way) != ProofMethod::none; });
    if (alive.empty()) {
        const auto hardest = std::ranges::max_element(row.ways, {}, [&](PairGoals way) { return goals_.proof(way); });
        row.proof = goals_.proof(*hardest);
        row.refuted = {static_cast<std::size_t>(hardest - row.ways.begin()), goals_.refuted_half(*hardest)};
        return;
    }

    row.rests_on_unknown = false;
    row.distance = 0;
    const bool needs_unique_cause = unique_cause_ && row.objective.is_condition();
    if (needs_unique_cause) {
        const UniqueCause::State state = unique_cause_->review(row.objective.condition());
        row.reached = state.reached;
        row.proof = state.proof;
        row.rests_on_unknown = state.rests_on_unknown;
    }
    for (const PairGoals way : alive) {
        if (!needs_unique_cause && goals_.is_reached(way)) row.reached = way;
    }
    if (row.is_settled()) return;
    for (const PairGoals way : alive) {
        for (const GoalId goal : way) {
            goals_.want(goal);
            row.rests_on_unknown = row.rests_on_unknown || goals_.rests_on_unknown(goal);
            row.distance = std::max(row.distance, goals_.distance(goal));
        }
    }
}

std::size_t Tracker::review() {
    std::size_t open = 0;
    std::vector<Lit> reserved;
    for (Tracked& row : rows_) {
        if (!row.is_settled()) review(row);
        if (row.is_settled()) continue;
        ++open;
        if (!unique_cause_ || !row.objective.is_condition()) continue;
        reserved.push_back(problem_.graph().past_opening());
        for (const Problem::Watch& watch : problem_.watches(row.objective.point)) {
            reserved.push_back(watch.known.enable);
            reserved.insert(reserved.end(), watch.known.conditions.begin(), watch.known.conditions.end());
        }
    }
    goals_.drop_unwanted();
    search_.reserve(std::move(reserved));
    return open;
}

void Tracker::abandon(GoalId goal) {
    search_.abandon(goal);
    for (Tracked& row : rows_) {
        if (!row.reached || std::ranges::count(*row.reached, goal) == 0) continue;
        row.reached.reset();
        row.distance = search_.distance(goal);
    }
}

Objectives Tracker::reached() const {
    Objectives objectives;
    for (const Tracked& row : rows_) {
        if (row.reached) objectives.push_back(row.objective);
    }
    return objectives;
}

Objectives Tracker::possible() const {
    Objectives objectives;
    for (const Tracked& row : rows_) {
        if (!row.is_settled() && row.rests_on_unknown && row.distance == 0) objectives.push_back(row.objective);
    }
    return objectives;
}

std::vector<GoalId> Tracker::witnessed_goals() const {
    std::set<GoalId> ids;
    for (const Tracked& row : rows_) {
        if (row.reached) ids.insert(row.reached->begin(), row.reached->end());
    }
    return {ids.begin(), ids.end()};
}

Finding Tracker::proof_for(const Tracked& row, Reasons* reasons) const {
    const std::string& blind_spot = problem_.point(row.objective.point).blind_spot;
    if (!blind_spot.empty()) return {.reason = "no measured call can reach it, and " + blind_spot};
    const auto reason_of = [&](auto goal) { return reasons == nullptr ? std::string() : reasons->of(goal, row.proof); };
    if (!row.objective.is_condition()) return {row.proof, reason_of(row.objective.branch())};
    if (!row.refuted) return {row.proof, Reasons::of_unique_cause(row.proof)};
    const std::size_t side = row.refuted->side;
    const Half when_false = problem_.pairings(row.objective.condition())[row.refuted->way];
    Finding finding{row.proof, reason_of(side == 0 ? when_false : when_false.partner())};
    if (std::ranges::all_of(row.ways, [&](PairGoals way) { return goals_.proof(way[side]) != ProofMethod::none; }))
        finding.never_decides_when = side == 1;
    return finding;
}

std::string Tracker::obstacle_of(const Tracked& row, const std::string& otherwise) const {
    if (row.distance != 0) {
        return fmt::format("the shortest test found would wait for {} steps; shorten the wait with a parameter (-G)",
                           row.distance);
    }
    if (!row.rests_on_unknown) return otherwise;
    if (const auto depth = problem_.design().depth)
        return fmt::format("it can be reached, but no test was found within the depth of {}", *depth);
    std::string reason = "it was reached only with unknown (x) bits, which earn no credit";
    const LargeMemories& large = large_memories_of(problem_.design().hardware);
    if (large.reads.empty()) return reason;
    return fmt::format(
        "{}; the search also takes as unknown most words of a large memory such as '{}', so a test of "
        "yours may still cover it",
        reason, large.memories[large.reads.front().memory].name);
}

Findings Tracker::proofs(bool wants_reasons) {
    std::map<Branch, ProofMethod> branch_proofs;
    for (const Tracked& row : rows_) {
        if (row.objective.kind == ObjectiveKind::branch && row.proof != ProofMethod::none)
            branch_proofs[row.objective.branch()] = row.proof;
    }
    Reasons reasons(problem_, std::move(branch_proofs));
    Findings result;
    for (const Tracked& row : rows_) {
        if (!row.reached && row.proof != ProofMethod::none)
            result[row.objective] = proof_for(row, wants_reasons ? &reasons : nullptr);
    }
    return result;
}

Findings Tracker::holes(const std::string& cut_short) const {
    Findings result;
    for (const Tracked& row : rows_) {
        if (!row.is_settled()) result[row.objective] = {.reason = obstacle_of(row, cut_short)};
    }
    return result;
}

}  // namespace hilt
