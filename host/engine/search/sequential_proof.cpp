// Goals that need a state which is never reached. Induction over all signals at once proves many of them in one run,
// and leaves a smaller circuit. PDR then takes the rest together, since they mostly need the same invariant, and last
// one at a time, so that a hard goal cannot hold up the others. Sometimes it finds a test instead.

#include <algorithm>
#include <utility>

#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

/// Once a goal is known to be possible, the question left is whether it can happen without unknown bits.
Lit question(const GoalRecord& record) {
    return record.seen_possible ? record.goal.surely : record.goal.possibly;
}

PdrLimits limits(int effort) {
    int scale = 1;
    for (int i = 1; i < std::min(effort, 9); ++i) scale *= 3;
    return {.frames = 50 * scale, .conflicts = 100'000 * scale, .time = Deadline::Seconds(scale)};
}

class Proofs {
public:
    Proofs(std::vector<GoalRecord> goals, const Round& round, Lemmas& lemmas)
        : result{std::move(goals)}, round_(round), lemmas_(lemmas) {}

    /// Each further step of induction costs about four times as much, so large circuits get it later.
    void sweep_deeper() {
        constexpr int deepest = 4;
        constexpr std::size_t small = 4000;
        const Word lits = questions(open());
        int depth = round_.effort + 1;
        const auto nodes = static_cast<std::size_t>(std::ranges::count(lemmas_.aig().cone(lits), true));
        for (std::size_t size = small; size < nodes; size *= 4) --depth;
        depth = std::min(depth, deepest);
        if (depth > lemmas_.depth() || !lemmas_.has_swept(lits)) {
            sweep(std::max(depth, 1));
        } else {
            settle(GoalStatus::impossible_by_induction);
        }
    }

    void sweep(int depth) {
        const Word lits = questions(open());
        if (lits.empty()) return;
        if (!lemmas_.sweep(lits, depth, round_.deadline.remaining() / 3)) result.was_cut = true;
        settle(GoalStatus::impossible_by_induction);
    }

    void try_together() {
        PdrLimits generous = limits(round_.effort);
        generous.time *= 2;
        for (bool goes_on = true; goes_on && !round_.has_ended();) {
            const Word group = swept_questions(open());
            goes_on = !group.empty() && take(lemmas_.attempt(std::span(&group, 1), generous));
        }
    }

    void try_each(std::size_t jobs) {
        // Batches have a fixed size, so that the number of jobs does not change what is found.
        constexpr std::size_t batch_size = 2;
        const auto effort_of = [&](GoalId id) { return result.goals[id].pdr_effort; };
        // Goals that are too deep would use up any time. So only a few may fail, and the others go first next time.
        for (auto patience = batch_size * limits(round_.effort).time; patience.count() > 0 && !round_.has_ended();) {
            std::vector<GoalId> batch = open();
            if (batch.size() < 2) return;
            const int effort = effort_of(std::ranges::min(batch, {}, effort_of));
            if (effort > round_.effort) return;
            std::erase_if(batch, [&](GoalId id) { return effort_of(id) > effort; });
            batch.resize(std::min(batch.size(), batch_size));
            std::vector<Word> groups;
            for (const Lit lit : swept_questions(batch)) groups.push_back({lit});
            for (const GoalId id : batch) ++result.goals[id].pdr_effort;
            take(lemmas_.attempt(groups, limits(effort), jobs));
            patience -= open_among(batch).size() * limits(effort).time;
        }
    }

    Proved result;

private:
    [[nodiscard]] std::vector<GoalId> open_among(std::vector<GoalId> goals) const {
        std::erase_if(goals, [&](GoalId id) { return result.goals[id].status != GoalStatus::open; });
        return goals;
    }
    [[nodiscard]] std::vector<GoalId> open() const { return open_among(round_.goals); }

    [[nodiscard]] Word questions(const std::vector<GoalId>& goals) const {
        Word lits(goals.size());
        std::ranges::transform(goals, lits.begin(), [&](GoalId id) { return question(result.goals[id]); });
        return lits;
    }

    Word swept_questions(const std::vector<GoalId>& goals) {
        if (!lemmas_.has_swept(questions(goals))) sweep(1);
        return questions(open_among(goals));
    }

    void settle(GoalStatus proof) {
        if (lemmas_.has_used_pdr()) proof = GoalStatus::impossible_by_pdr;
        for (const GoalId id : open()) {
            GoalRecord& record = result.goals[id];
            if (lemmas_.rules_out(question(record)))
                record.status = record.seen_possible ? GoalStatus::needs_unknown : proof;
        }
    }

    /// Returns whether any question has had the answer yes.
    bool take(const std::vector<Lemmas::Attempt>& attempts) {
        bool has_witness = false;
        for (const Lemmas::Attempt& attempt : attempts) {
            result.was_cut = result.was_cut || attempt.expired;
            if (attempt.reached.empty()) continue;
            has_witness = true;
            result.witnesses.push_back(attempt.witness);
            for (const GoalId id : open()) {
                GoalRecord& record = result.goals[id];
                if (!std::ranges::binary_search(attempt.reached, question(record))) continue;
                if (question(record) == record.goal.surely) record.status = GoalStatus::reached;
                record.seen_possible = true;
            }
        }
        settle(GoalStatus::impossible_by_pdr);
        return has_witness;
    }

    const Round& round_;
    Lemmas& lemmas_;
};

}  // namespace

Proved prove_over_time(std::vector<GoalRecord> goals, const Round& round, Lemmas& lemmas, std::size_t jobs) {
    Proofs proofs(std::move(goals), round, lemmas);
    if (round.effort > 0) proofs.try_together();
    if (!round.has_ended()) proofs.sweep_deeper();
    if (round.effort > 0) proofs.try_each(jobs);
    return std::move(proofs.result);
}

}  // namespace hilt
