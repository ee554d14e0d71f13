#include "host/generate/mcdc/tracker.hpp"

#include <set>

#include <fmt/format.h>

#include "host/generate/mcdc/reasons.hpp"

namespace hilt {

Tracker::Tracker(Problem& problem, Search& search, const Objectives& objectives, Criterion criterion,
                 const Deadline& deadline)
    // No model checks the opening, so a test makes little use of what it covers there.
    : problem_(problem), search_(search), goals_(search, problem.aig(), problem.graph().past_opening()) {
    if (criterion == Criterion::unique_cause) unique_cause_.emplace(problem, goals_, deadline);
    for (const Branch branch : objectives.branches) branches_.emplace_back(branch, goals_.id_of(problem.goal(branch)));
    for (const ConditionId id : objectives.conditions) {
        Tracked& condition = conditions_.emplace_back(id);
        for (const Half half : problem.pairings(id)) {
            condition.masking.push_back(
                {half, {goals_.id_of(problem.goal(half)), goals_.id_of(problem.goal(half.partner()))}});
        }
    }
}

void Tracker::review(Tracked& condition) {
    // A unique-cause pair is a masking pair too, so a proof that there is no masking pair serves both criteria.
    std::vector<PairGoals> alive;
    ProofMethod proof = ProofMethod::none;
    std::optional<Half> impossible;
    for (const auto& [when_false, goals] : condition.masking) {
        if (goals_.proof(goals) == ProofMethod::none) alive.push_back(goals);
        if (goals_.proof(goals) <= proof) continue;
        proof = goals_.proof(goals);
        impossible = goals_.refuted_half(goals) == 0 ? when_false : when_false.partner();
    }
    if (alive.empty()) {
        condition.proof = proof;
        condition.impossible_half = impossible;
        return;
    }

    condition.rests_on_unknown = false;
    condition.distance = 0;
    if (unique_cause_) {
        const UniqueCause::State state = unique_cause_->review(condition.id);
        condition.reached = state.reached;
        condition.proof = state.proof;
        condition.rests_on_unknown = state.rests_on_unknown;
    }
    for (const PairGoals pair : alive) {
        if (!unique_cause_ && goals_.is_reached(pair)) condition.reached = pair;
    }
    if (condition.is_settled()) return;
    for (const PairGoals pair : alive) {
        for (const GoalId goal : pair) {
            goals_.want(goal);
            condition.rests_on_unknown = condition.rests_on_unknown || goals_.rests_on_unknown(goal);
            condition.distance = std::max(condition.distance, goals_.distance(goal));
        }
    }
}

std::size_t Tracker::review() {
    std::size_t open = 0;
    std::vector<Lit> reserved;
    for (Tracked& condition : conditions_) {
        if (!condition.is_settled()) review(condition);
        if (condition.is_settled()) continue;
        ++open;
        if (!unique_cause_) continue;
        reserved.push_back(problem_.graph().past_opening());
        for (const Problem::Watch& watch : problem_.watches(condition.id.point)) {
            reserved.push_back(watch.known.enable);
            reserved.insert(reserved.end(), watch.known.conditions.begin(), watch.known.conditions.end());
        }
    }
    for (const auto& [branch, goal] : branches_) {
        goals_.want(goal);
        if (!goals_.is_reached(goal) && goals_.proof(goal) == ProofMethod::none) ++open;
    }
    goals_.drop_unwanted();
    search_.reserve(std::move(reserved));
    return open;
}

void Tracker::abandon(GoalId goal) {
    search_.abandon(goal);
    for (Tracked& condition : conditions_) {
        if (!condition.reached || std::ranges::count(*condition.reached, goal) == 0) continue;
        condition.reached.reset();
        condition.distance = search_.distance(goal);
    }
}

Objectives Tracker::reached() const {
    Objectives objectives;
    for (const Tracked& condition : conditions_) {
        if (condition.reached) objectives.conditions.push_back(condition.id);
    }
    for (const auto& [branch, goal] : branches_) {
        if (goals_.is_reached(goal)) objectives.branches.push_back(branch);
    }
    return objectives;
}

Objectives Tracker::possible() const {
    Objectives objectives;
    for (const Tracked& condition : conditions_) {
        if (!condition.is_settled() && condition.rests_on_unknown && condition.distance == 0)
            objectives.conditions.push_back(condition.id);
    }
    for (const auto& [branch, goal] : branches_) {
        if (goals_.rests_on_unknown(goal) && goals_.distance(goal) == 0) objectives.branches.push_back(branch);
    }
    return objectives;
}

std::vector<GoalId> Tracker::witnessed_goals() const {
    std::set<GoalId> ids;
    for (const Tracked& condition : conditions_) {
        if (condition.reached) ids.insert(condition.reached->begin(), condition.reached->end());
    }
    for (const auto& [branch, goal] : branches_) {
        if (goals_.is_reached(goal)) ids.insert(goal);
    }
    return {ids.begin(), ids.end()};
}

Findings Tracker::findings(const std::string& cut_short) {
    std::map<Branch, ProofMethod> branch_proofs;
    for (const auto& [branch, goal] : branches_) {
        if (goals_.proof(goal) != ProofMethod::none) branch_proofs[branch] = goals_.proof(goal);
    }
    Reasons reasons(problem_, std::move(branch_proofs));
    const auto finding = [&](PointId id, ProofMethod proof, bool rests_on_unknown, std::uint64_t distance,
                             const auto& explain) -> Finding {
        const std::string& blind_spot = problem_.point(id).blind_spot;
        if (proof != ProofMethod::none && blind_spot.empty()) return {proof, explain()};
        if (proof != ProofMethod::none) return {.reason = "no measured call can reach it, and " + blind_spot};
        if (distance != 0) {
            return {.reason = fmt::format("the shortest test found would wait for {} steps; shorten the wait with a "
                                          "parameter (-G)",
                                          distance)};
        }
        if (const auto depth = problem_.design().depth; depth && rests_on_unknown)
            return {.reason = fmt::format("it can be reached, but no test was found within the depth of {}", *depth)};
        return {.reason =
                    rests_on_unknown ? "it was reached only with unknown (x) bits, which earn no credit" : cut_short};
    };

    Findings result;
    for (const Tracked& condition : conditions_) {
        if (condition.reached) continue;
        result.conditions[condition.id] =
            finding(condition.id.point, condition.proof, condition.rests_on_unknown, condition.distance, [&] {
                return condition.impossible_half ? reasons.of(*condition.impossible_half, condition.proof)
                                                 : Reasons::of_unique_cause(condition.proof);
            });
        const auto has_that_proof = [&](const Pairing& pairing) {
            return goals_.proof(pairing.goals[condition.impossible_half->value ? 1 : 0]) != ProofMethod::none;
        };
        if (condition.impossible_half && std::ranges::all_of(condition.masking, has_that_proof))
            result.conditions[condition.id].never_decides_when = condition.impossible_half->value;
    }
    for (const auto& entry : branches_) {
        const auto [branch, goal] = entry;
        if (goals_.is_reached(goal)) continue;
        result.branches[branch] =
            finding(branch.point, goals_.proof(goal), goals_.rests_on_unknown(goal), goals_.distance(goal),
                    [&] { return reasons.of(entry.first, goals_.proof(entry.second)); });
    }
    return result;
}

}  // namespace hilt
