#include "host/engine/search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/techniques.hpp"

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
        frontier.goals()[id].effort = round.effort + 1;
    }
    return round;
}

}  // namespace

Search::Search(const Aig& aig, InputShape shape, std::vector<Lit> landmarks, const SearchSettings& settings)
    : frontier_(aig, shape.interface.input_width(), std::move(landmarks)),
      shape_(std::move(shape)),
      settings_(settings),
      random_(settings.seed) {}

GoalId Search::add(Goal goal) {
    const GoalStatus status = goal.possibly == never ? GoalStatus::impossible_in_one_step : GoalStatus::open;
    frontier_.goals().push_back({goal, status});
    return frontier_.goals().size() - 1;
}

void Search::drop(GoalId id) {
    if (status(id) == GoalStatus::open) frontier_.goals()[id].status = GoalStatus::dropped;
}

void Search::follow(const Sequence& sequence) {
    frontier_.focus(reserved_);
    frontier_.play(0, sequence);
}

void Search::run(const std::function<void(std::string_view)>& review) {
    const Deadline& deadline = settings_.deadline;
    Lemmas lemmas(frontier_.aig(), deadline);
    std::size_t goals_before = 0;
    for (unsigned number = 1; !frontier_.open_goals().empty() && !deadline.expired(); ++number) {
        Round round = plan_round(frontier_, frontier_.open_goals(), number);
        if (round.effort > settings_.most_effort) break;
        round.deadline = deadline;
        if (std::exchange(goals_before, frontier_.goals().size()) < frontier_.goals().size()) {
            for (ReachedState& state : frontier_.states()) state.solved_effort = state.waited_effort = -1;
        }

        const auto attempt = [&](std::string_view name, const std::function<void()>& technique) {
            if (deadline.expired() || frontier_.open_among(round.goals).empty()) return;
            frontier_.focus(reserved_);
            technique();
            review(name);
        };
        attempt("simulation", [&] { simulate_randomly(frontier_, round, shape_, random_); });
        if (round.effort > 0) attempt("climbing", [&] { climb(frontier_, round, shape_, random_); });
        if (round.effort > 0) attempt("waiting", [&] { wait_in_states(frontier_, round, shape_, random_); });
        if (settings_.only_simulates) continue;
        attempt("one-step proofs", [&] { prove_in_one_step(frontier_, round); });
        const auto prove = [&] {
            if (!prove_over_time(frontier_, round, lemmas, settings_.jobs)) cut_ = true;
        };
        // Once SAT has had a turn, what is left is more often impossible than hard, and SAT would labour on it in vain.
        if (round.effort > 0) attempt("induction and PDR", prove);
        attempt("SAT", [&] { solve_from_states(frontier_, round); });
        if (round.effort == 0) attempt("induction", prove);
    }
    cut_ = cut_ || deadline.expired();
}

}  // namespace hilt
