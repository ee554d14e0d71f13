// Goals that need a state which is never reached. The lemmas look for a proof of each, and sometimes find a test
// instead.

#include <algorithm>
#include <utility>

#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

/// Once a goal is known to be possible, the question left is whether it can happen without unknown bits.
Lit question(const GoalRecord& record) {
    return record.seen_possible ? record.goal.surely : record.goal.possibly;
}

void take_answer(GoalRecord& record, const Lemmas::Attempt& attempt) {
    const auto is_among = [asked = question(record)](const Word& lits) {
        return std::ranges::binary_search(lits, asked);
    };
    if (is_among(attempt.reached)) {
        if (question(record) == record.goal.surely) record.status = GoalStatus::reached;
        // In a goal's first round, a witness may fall short only of what is preferred.
        if (question(record) != record.fallback || record.fallback == record.goal.surely) record.seen_possible = true;
    } else if (is_among(attempt.by_induction)) {
        record.status = record.seen_possible ? GoalStatus::needs_unknown : GoalStatus::impossible_by_induction;
    } else if (is_among(attempt.by_pdr)) {
        record.status = record.seen_possible ? GoalStatus::needs_unknown : GoalStatus::impossible_by_pdr;
    }
}

}  // namespace

Proved prove_over_time(std::vector<GoalRecord> goals, const Round& round, Lemmas& lemmas) {
    Proved proved{std::move(goals)};
    // A certificate cannot name the logic that follows unknown bits, so questions about that are kept apart.
    for (const bool is_aside : {false, true}) {
        std::vector<GoalRecord*> asked;
        Word questions;
        for (const GoalId id : round.goals) {
            GoalRecord& record = proved.goals[id];
            if (record.status != GoalStatus::open || (question(record) != record.goal.possibly) != is_aside) continue;
            asked.push_back(&record);
            questions.push_back(question(record));
        }
        if (asked.empty() || round.has_ended()) continue;
        const int effort = is_aside ? std::max(round.effort - 1, 0) : round.effort;
        Lemmas::Attempt attempt =
            (is_aside ? lemmas.aside() : lemmas).prove(questions, effort, round.runs, round.is_over);
        for (GoalRecord* record : asked) take_answer(*record, attempt);
        std::ranges::move(attempt.witnesses, std::back_inserter(proved.witnesses));
    }
    return proved;
}

}  // namespace hilt
