#include "host/engine/search/search.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "hil/core/parallel.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

/// Takes the goals that have had the least effort. Now and then it takes harder ones along, or a steady supply of new
/// goals would starve them.
Round plan_round(Frontier& frontier, const std::vector<GoalId>& open, unsigned number) {
    const auto effort_of = [&](GoalId id) { return frontier.goals()[id].effort; };
    const auto [least, most] = std::ranges::minmax(open, {}, effort_of);
    Round round{.effort = std::min(effort_of(least) + (std::countr_zero(number) / 2), effort_of(most))};
    for (const GoalId id : open) {
        if (effort_of(id) > round.effort) continue;
        round.goals.push_back(id);
        GoalRecord& record = frontier.goals()[id];
        if (record.effort > 0 && record.fallback != unset) record.goal.surely = record.fallback;
        record.effort = round.effort + 1;
    }
    return round;
}

Sequence driven_inputs(const Sequence& all_inputs, std::size_t width) {
    Sequence driven;
    for (const Sequence::Hold& hold : all_inputs.holds()) driven.append(hold.inputs.slice(0, width), hold.steps);
    return driven;
}

/// Proofs and SAT side by side. Neither sees what the other finds, and if one settles every goal the other's work is
/// thrown away. So it makes no difference which is the faster, or whether they take turns.
Proved prove_and_solve(Frontier& frontier, Round round, Lemmas& lemmas, std::size_t jobs, bool has_all_goals) {
    std::atomic<bool> is_over = false;
    round.is_over = &is_over;
    const std::vector<GoalRecord> goals = frontier.goals();
    std::vector<ReachedState> states = frontier.states();
    Proved proved;
    bool is_all_proved = false;
    parallel_for(2, jobs, [&](std::size_t task) {
        if (task == 0) {
            proved = prove_over_time(goals, round, lemmas, std::max<std::size_t>(jobs - 1, 1));
            is_all_proved = std::ranges::none_of(round.goals, [&](GoalId id) {
                const GoalStatus status = proved.goals[id].status;
                return status != goals[id].status ? status == GoalStatus::reached : status == GoalStatus::open;
            });
            if (is_all_proved) is_over = true;
        } else {
            solve_from_states(frontier, round);
            // Goals that are added later would meet other lemmas.
            if (has_all_goals && frontier.open_goals().empty()) is_over = true;
        }
    });
    if (is_all_proved) frontier.states() = std::move(states);
    return frontier.open_goals().empty() ? Proved() : proved;
}

}  // namespace

void Search::take(const Proved& proved) {
    cut_ = cut_ || proved.was_cut;
    for (const Sequence& witness : proved.witnesses)
        frontier_.play(0, driven_inputs(witness, shape_.interface.input_width()));
    for (GoalId id = 0; id < proved.goals.size(); ++id) {
        GoalRecord& record = frontier_.goals()[id];
        const GoalRecord& found = proved.goals[id];
        const bool is_refuted = is_impossible(found.status) || found.status == GoalStatus::needs_unknown;
        if (is_refuted && record.status == GoalStatus::reached)
            throw std::logic_error("a goal that was proved impossible has been reached");
        if (is_refuted) record.status = found.status;
        record.seen_possible = found.seen_possible;
        record.pdr_effort = found.pdr_effort;
    }
}

Search::Search(const Aig& aig, InputShape shape, std::vector<Lit> landmarks, const SearchSettings& settings)
    : frontier_(aig, shape.interface.input_width(), std::move(landmarks)),
      shape_(std::move(shape)),
      settings_(settings),
      random_(settings.seed),
      lemmas_(aig, settings.deadline) {}

GoalId Search::add(Goal goal) {
    const GoalStatus status = goal.possibly == never ? GoalStatus::impossible_in_one_step : GoalStatus::open;
    frontier_.goals().push_back({goal, status});
    return frontier_.goals().size() - 1;
}

GoalId Search::add(Goal goal, Lit preferred) {
    const GoalId id = add({preferred, goal.possibly});
    frontier_.goals()[id].fallback = goal.surely;
    return id;
}

void Search::drop(GoalId id) {
    if (status(id) == GoalStatus::open) frontier_.goals()[id].status = GoalStatus::dropped;
}

void Search::abandon(GoalId id) {
    frontier_.goals()[id].distance = witness(id).steps();
    frontier_.goals()[id].status = GoalStatus::dropped;
}

void Search::follow(std::span<const Sequence> leads) {
    if (!leads.empty()) frontier_.focus(reserved_);
    for (std::size_t first = 0; first < leads.size() && !frontier_.wanted().empty(); first += lane_count) {
        const std::span batch = leads.subspan(first, std::min(lane_count, leads.size() - first));
        for (Lanes left = frontier_.worth_playing(batch); left != 0; left &= left - 1) {
            const Sequence& lead = batch[static_cast<std::size_t>(std::countr_zero(left))];
            if (frontier_.play(0, lead) != 0) frontier_.focus(reserved_);
        }
    }
}

void Search::run(const std::function<void(std::string_view)>& review) {
    const Deadline& deadline = settings_.deadline;
    std::size_t goals_before = 0;
    for (unsigned number = 1; !frontier_.open_goals().empty() && !deadline.expired(); ++number) {
        Round round = plan_round(frontier_, frontier_.open_goals(), number);
        if (round.effort > settings_.most_effort) break;
        round.deadline = deadline;
        round.steps_per_cycle = std::min(shape_.cycle, longest_solved_cycle);
        if (std::exchange(goals_before, frontier_.goals().size()) < frontier_.goals().size()) {
            for (ReachedState& state : frontier_.states()) state.solved_effort = state.waited_effort = -1;
        }

        const auto attempt = [&](std::string_view name, const std::function<void()>& technique) {
            if (deadline.expired() || frontier_.open_among(round.goals).empty()) return;
            frontier_.focus(reserved_);
            technique();
            review(name);
        };
        const bool goes_deep = settings_.goes_deep && round.effort > 0;
        attempt("simulation", [&] { simulate_randomly(frontier_, round, shape_, random_); });
        if (goes_deep) attempt("climbing", [&] { climb(frontier_, round, shape_, random_); });
        if (goes_deep) attempt("waiting", [&] { wait_in_states(frontier_, round, shape_, random_); });
        if (settings_.only_simulates) continue;
        attempt("one-step proofs", [&] { prove_in_one_step(frontier_, round); });
        round.runs = frontier_.rarest_runs();
        if (round.effort == 0) {
            attempt("SAT", [&] { solve_from_states(frontier_, round); });
            attempt("induction", [&] { take(prove_over_time(frontier_.goals(), round, lemmas_, settings_.jobs)); });
        } else {
            attempt("SAT and PDR",
                    [&] { take(prove_and_solve(frontier_, round, lemmas_, settings_.jobs, reserved_.empty())); });
        }
    }
    cut_ = cut_ || deadline.expired();
}

}  // namespace hilt
