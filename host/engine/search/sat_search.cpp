// SAT finds the exact values that simulation never guesses, but only a few steps ahead. So it looks ahead from the
// states that were reached, newest first: each goal that it reaches gives a new state, and a chain of keys is followed
// link by link.

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"
#include "host/engine/search/leaper.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

struct Attempt {
    std::uint64_t work = 0;
    bool reached = false;
};

Attempt solve_from(Frontier& frontier, const Round& round, StateId start, std::size_t depth, std::uint64_t budget) {
    frontier.states()[start].solved_effort = round.effort;
    Unroller unroller(frontier.aig(), frontier.states()[start].latches);
    Sat sat(unroller.flat(), round.deadline);
    const int conflicts = 500 << std::min(2 * round.effort, 16);
    bool reached = false;
    for (std::size_t step = 0; step < depth && (step == 0 || unroller.work() + sat.work() < budget);) {
        std::vector<Lit> wanted;
        for (const GoalId id : frontier.open_among(round.goals)) {
            wanted.push_back(unroller.at(step, frontier.goals()[id].goal.surely));
        }
        std::erase(wanted, never);
        const Answer answer = wanted.empty() ? Answer::no : sat.solve({}, wanted, conflicts);
        if (answer == Answer::yes) {
            if (frontier.play(start, unroller.inputs(sat, step + 1, frontier.states()[start].inputs)) == 0) {
                throw std::logic_error("a solution of the unrolled design does not hold in simulation");
            }
            reached = true;
        } else if (round.has_ended()) {
            break;
        } else {
            ++step;
        }
    }
    return {unroller.work() + sat.work(), reached};
}

}  // namespace

void solve_from_states(Frontier& frontier, const Round& round) {
    const std::uint64_t patience = std::uint64_t{150'000'000} << std::min(2 * round.effort, 20);
    if (frontier.aig().latches().empty()) {
        solve_from(frontier, round, 0, 1, patience);
        return;
    }
    const auto effort = static_cast<std::size_t>(round.effort);
    solve_from(frontier, round, 0, (8 * round.steps_per_cycle) << std::min<std::size_t>(effort, 6), patience / 2);

    for (std::uint64_t idle = 0; idle < patience && !round.has_ended();) {
        const std::vector<ReachedState>& states = frontier.states();
        const auto next = std::ranges::min_element(std::views::reverse(states), {}, &ReachedState::solved_effort);
        if (next->solved_effort >= round.effort || frontier.open_among(round.goals).empty()) break;
        const auto start = static_cast<StateId>(states.rend() - next - 1);
        // When a long wait ends, it is too late for inputs that take a few steps to arrive.
        if (effort > 0 && !next->has_earlier && next->path.steps() > 8 * Leaper::run_up)
            idle += frontier.keep_earlier(start, Leaper::run_up) / 8;
        const Attempt attempt =
            solve_from(frontier, round, start, (3 + (4 * effort)) * round.steps_per_cycle, patience / 8);
        idle = attempt.reached ? 0 : idle + attempt.work;
    }
}

}  // namespace hilt
