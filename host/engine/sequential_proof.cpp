// Goals that need a state which is never reached. Induction over all signals at once proves many of them in one run,
// and leaves a smaller circuit. PDR then takes the rest one at a time, so that a deep goal cannot hold up the others,
// and sometimes finds a test instead.

#include <algorithm>
#include <map>

#include "hil/core/parallel.hpp"
#include "host/engine/abc.hpp"
#include "host/engine/techniques.hpp"

namespace hilt {
namespace {

/// Once a goal is known to be possible, the question left is whether it can happen without unknown bits.
Lit question(const GoalRecord& record) {
    return record.seen_possible ? record.goal.surely : record.goal.possibly;
}

void rule_out(GoalRecord& record, GoalStatus proof) {
    if (record.status == GoalStatus::open) record.status = record.seen_possible ? GoalStatus::needs_unknown : proof;
}

Sequence driven_inputs(const Sequence& all_inputs, std::size_t width) {
    Sequence driven;
    for (const Sequence::Hold& hold : all_inputs.holds()) driven.append(hold.inputs.slice(0, width), hold.steps);
    return driven;
}

void apply(Frontier& frontier, const std::vector<GoalId>& goals, const Reachability& result) {
    if (result.answer == Answer::yes) {
        frontier.play(0, driven_inputs(result.witness, frontier.states().front().inputs.width()));
    }
    for (const GoalId id : goals) {
        if (result.answer == Answer::no) rule_out(frontier.goals()[id], GoalStatus::impossible_by_pdr);
        if (result.answer == Answer::yes) frontier.goals()[id].seen_possible = true;
    }
}

}  // namespace

bool prove_over_time(Frontier& frontier, const Round& round, Deadline::Seconds slice, std::size_t jobs) {
    const std::vector<GoalId> goals = frontier.open_among(round.goals);
    if (goals.empty()) return true;
    std::vector<Lit> questions(goals.size());
    std::ranges::transform(goals, questions.begin(), [&](GoalId id) { return question(frontier.goals()[id]); });

    const Circuit whole = cone_of(frontier.aig(), questions);
    const auto swept = sweep_by_induction(whole, std::min(round.effort + 1, 4), round.deadline.within(slice * 4));
    const Circuit& circuit = swept ? *swept : whole;
    bool in_time = swept.has_value();

    std::map<Lit, std::vector<GoalId>> askers;
    for (std::size_t i = 0; i < goals.size(); ++i) askers[circuit.outputs[i]].push_back(goals[i]);
    for (const GoalId id : askers[never]) rule_out(frontier.goals()[id], GoalStatus::impossible_by_induction);
    if (round.effort == 0) return in_time;

    // Batches have a fixed size, so that the number of jobs does not change what is found.
    constexpr std::size_t batch_size = 8;
    const PdrLimits limits{.frames = 6 << std::min(round.effort, 12), .conflicts = 500 << std::min(round.effort, 12)};
    for (auto next = askers.begin(); next != askers.end() && !round.deadline.expired();) {
        std::vector<Lit> batch;
        for (; next != askers.end() && batch.size() < batch_size; ++next) {
            if (!frontier.open_among(next->second).empty()) batch.push_back(next->first);
        }
        std::vector<Reachability> results(batch.size());
        parallel_for(batch.size(), jobs, [&](std::size_t i) {
            Circuit cone = cone_of(circuit.aig, std::span(&batch[i], 1));
            if (cone.aig.inputs().empty()) cone.aig.add_input();  // Else the witness would not show its length.
            results[i] = reach_by_pdr(cone, limits, round.deadline.within(slice));
        });
        for (std::size_t i = 0; i < batch.size(); ++i) {
            apply(frontier, askers[batch[i]], results[i]);
            in_time = in_time && !results[i].expired;
        }
    }
    return in_time;
}

}  // namespace hilt
