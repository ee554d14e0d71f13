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

struct Lookahead {
    StateRef start;
    std::size_t depth = 0;
    std::uint64_t budget = 0;
    std::vector<Sequence> solutions;
    std::vector<GoalId> solved;
    std::uint64_t work = 0;
};

void look_ahead(const Frontier& frontier, const Round& round, Lookahead& task) {
    Unroller unroller(frontier.aig(), task.start->latches());
    Sat sat(unroller.flat(), round.deadline);
    const std::uint64_t most_conflicts = 500U << std::min(2 * round.effort, 16);
    std::vector<GoalId> open = frontier.open_among(round.goals);
    for (std::size_t step = 0;
         step < task.depth && !open.empty() && !round.has_ended() && (step == 0 || task.work < task.budget);) {
        const auto image = [&](GoalId id) { return unroller.at(step, frontier.goals()[id].goal.surely); };
        std::vector<Lit> wanted(open.size());
        std::ranges::transform(open, wanted.begin(), image);
        std::erase(wanted, never);
        const int conflicts = static_cast<int>(
            step == 0 ? most_conflicts : std::min(most_conflicts, unroller.conflicts_within(task.budget)));
        if (!wanted.empty() && sat.solve({}, wanted, conflicts) == Answer::yes) {
            task.solutions.push_back(unroller.inputs(sat, step + 1, task.start->inputs()));
            const auto met = std::ranges::stable_partition(open, [&](GoalId id) { return !sat.value(image(id)); });
            task.solved.insert(task.solved.end(), met.begin(), met.end());
            open.erase(met.begin(), met.end());
        } else {
            ++step;
        }
        task.work = unroller.work() + sat.work();
    }
}

bool is_wait(const ReachedState& state) {
    return state.path().holds().back().steps > 8 * Leaper::run_up;
}

/// Returns whether any of them reached a goal.
bool run_lookaheads(Frontier& frontier, const Round& round, std::vector<Lookahead>& tasks) {
    round.cores->for_each(tasks.size(), [&](std::size_t i) { look_ahead(frontier, round, tasks[i]); });
    std::size_t reached = 0;
    for (const Lookahead& task : tasks) {
        reached += frontier.play(std::vector(task.solutions.size(), task.start), task.solutions, {});
        if (!frontier.open_among(task.solved).empty())
            throw std::logic_error("a solution of the unrolled design does not hold in simulation");
    }
    return reached != 0;
}

}  // namespace

void solve_from_states(Frontier& frontier, const Round& round) {
    const std::uint64_t patience =
        std::min(std::uint64_t{150'000'000} << std::min(2 * round.effort, 20), round.share() / 2);
    const auto effort = static_cast<std::size_t>(round.effort);
    const bool has_latches = !frontier.aig().latches().empty();
    frontier.states().front().solved_effort = round.effort;
    std::vector<Lookahead> tasks{{frontier.states().front().state,
                                  has_latches ? (8 * round.steps_per_cycle) << std::min<std::size_t>(effort, 6) : 1,
                                  patience / 2}};
    std::size_t count = 1;
    for (std::uint64_t idle = 0, spent = 0; !tasks.empty();) {
        std::uint64_t work = 0;
        const bool has_reached = run_lookaheads(frontier, round, tasks);
        for (const Lookahead& task : std::exchange(tasks, {})) work += task.work;
        idle = has_reached || spent == 0 ? 0 : idle + work;
        spent += work;
        if (!has_latches || idle >= patience || spent >= round.share() || round.has_ended() ||
            frontier.open_among(round.goals).empty())
            return;
        // While nothing is found, no task waits for another's states.
        count = has_reached ? 2
                            : std::min<std::size_t>(count * 2,
                                                    std::max<std::uint64_t>(count * (patience - idle) / (2 * work), 2));
        while (tasks.size() < count) {
            std::vector<KeptState>& states = frontier.states();
            KeptState& next = *std::ranges::min_element(std::views::reverse(states), {}, &KeptState::solved_effort);
            if (next.solved_effort >= round.effort) break;
            next.solved_effort = round.effort;
            const StateRef start = next.state;
            tasks.push_back({start, (3 + (4 * effort)) * round.steps_per_cycle, patience / 8});
            // When a long wait ends, it is too late for inputs that take a few steps to arrive.
            if (effort > 0 && !std::exchange(next.has_earlier, true) && start->path().steps() > 8 * Leaper::run_up)
                idle += frontier.keep_earlier(*start, Leaper::run_up) / (is_wait(*start) ? 8 : 1);
        }
    }
}

}  // namespace hilt
