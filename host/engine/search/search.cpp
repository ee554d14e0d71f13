#include "host/engine/search/search.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "hil/core/parallel.hpp"
#include "host/engine/search/explorer.hpp"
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

}  // namespace

void Search::find_tests(const Round& round, Explorer& explorer) const {
    if (round.effort > 0) explorer.fuzz(round);
    if (round.effort > 0 && settings_.goes_deep) explorer.wait(round);
    if (!settings_.only_simulates) explorer.solve(round);
    if (settings_.goes_deep && (round.effort > 0 || explorer.is_large())) explorer.fuzz(round);
}

// Neither side sees what the other finds, and if one settles every goal the other's work is thrown away. So it makes no
// difference which is the faster, or whether they take turns.
Proved Search::prove_and_find(Round round, Explorer& explorer) {
    std::atomic<bool> is_over = false;
    round.is_over = &is_over;
    // Goals that are added later would meet other lemmas, and other states.
    const bool has_all_goals = reserved_.empty();
    const std::vector<GoalRecord> goals = frontier_.goals();
    Proved proved;
    parallel_for(2, settings_.jobs, [&](std::size_t task) {
        if (task == 0) {
            const std::scoped_lock core(*round.cores);
            proved = prove_over_time(goals, round, lemmas_);
            const auto is_unproved = [&](GoalId id) {
                const GoalStatus status = proved.goals[id].status;
                return status != goals[id].status ? status == GoalStatus::reached : status == GoalStatus::open;
            };
            if (has_all_goals && std::ranges::none_of(std::views::iota(GoalId{0}, goals.size()), is_unproved))
                is_over = true;
        } else {
            find_tests(round, explorer);
            if (has_all_goals && frontier_.open_goals().empty()) is_over = true;
        }
    });
    return frontier_.open_goals().empty() ? Proved() : proved;
}

void Search::take(const Proved& proved) {
    std::vector<Sequence> witnesses;
    witnesses.reserve(proved.witnesses.size());
    for (const Sequence& witness : proved.witnesses)
        witnesses.push_back(driven_inputs(witness, shape_.interface.input_width()));
    std::ranges::stable_sort(witnesses, {}, &Sequence::steps);
    frontier_.play(std::vector(witnesses.size(), frontier_.power_up()), witnesses, {});
    for (GoalId id = 0; id < proved.goals.size(); ++id) {
        GoalRecord& record = frontier_.goals()[id];
        const GoalRecord& found = proved.goals[id];
        const bool is_refuted = is_impossible(found.status) || found.status == GoalStatus::needs_unknown;
        if (is_refuted && record.status == GoalStatus::reached)
            throw std::logic_error("a goal that was proved impossible has been reached");
        if (is_refuted) record.status = found.status;
        record.seen_possible = found.seen_possible;
    }
}

Search::Search(const Aig& aig, InputShape shape, std::vector<Lit> landmarks, const SearchSettings& settings)
    : frontier_(aig, shape.interface.input_width(), std::move(landmarks)),
      shape_(std::move(shape)),
      settings_(settings),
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
    frontier_.goals()[id].distance = depth(id);
    frontier_.goals()[id].status = GoalStatus::dropped;
}

void Search::follow(std::span<const Sequence> leads) {
    const Deadline deadline = settings_.deadline.within(settings_.deadline.remaining() / 4);
    frontier_.follow(leads, reserved_, deadline);
    cut_ = cut_ || (!leads.empty() && deadline.expired());
    leads_.insert(leads_.end(), leads.begin(), leads.end());
}

void Search::run(const std::function<void(std::string_view)>& review) {
    const Deadline& deadline = settings_.deadline;
    Cores cores(settings_.jobs);
    Explorer explorer(frontier_, shape_, settings_, reserved_, leads_);
    std::size_t goals_before = 0;
    for (unsigned number = 1; !frontier_.open_goals().empty() && !deadline.expired(); ++number) {
        Round round = plan_round(frontier_, frontier_.open_goals(), number);
        if (round.effort > settings_.most_effort) break;
        round.deadline = deadline;
        round.cores = &cores;
        round.steps_per_cycle = std::min(shape_.cycle, longest_solved_cycle);
        if (std::exchange(goals_before, frontier_.goals().size()) < frontier_.goals().size()) {
            for (KeptState& state : frontier_.states()) state.solved_effort = state.waited_effort = -1;
        }

        const auto attempt = [&](std::string_view name, const std::function<void()>& technique) {
            if (deadline.expired() || frontier_.open_among(round.goals).empty()) return;
            frontier_.focus(reserved_);
            technique();
            review(name);
        };
        if (round.effort == 0) attempt("simulation", [&] { explorer.fuzz(round); });
        if (settings_.only_simulates) {
            if (round.effort > 0) attempt("simulation", [&] { find_tests(round, explorer); });
            continue;
        }
        attempt("one-step proofs", [&] { prove_in_one_step(frontier_, round); });
        const bool takes_turns = round.effort == 0 && !explorer.is_large();
        if (takes_turns) attempt("SAT", [&] { find_tests(round, explorer); });
        round.runs = frontier_.rarest_runs();
        if (takes_turns) {
            attempt("induction", [&] { take(prove_over_time(frontier_.goals(), round, lemmas_)); });
        } else {
            attempt("tests and proofs", [&] { take(prove_and_find(round, explorer)); });
        }
    }
    cut_ = cut_ || explorer.was_cut() || deadline.expired();
}

}  // namespace hilt
