// Most unreachable goals contradict themselves: a constant parameter, or a condition that its own guard decides. One
// SAT call with every register free shows that, and it holds at any depth.

#include <algorithm>

#include "host/engine/prove/sat.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt {

void prove_in_one_step(Frontier& frontier, const Round& round) {
    Sat sat(frontier.aig(), round.deadline);
    const int conflicts = 1000 << std::min(2 * round.effort, 16);
    std::vector<GoalId> pending = frontier.open_among(round.goals);
    std::erase_if(pending, [&](GoalId id) { return frontier.goals()[id].has_state; });
    const auto possibly = [&](GoalId id) { return frontier.goals()[id].goal.possibly; };
    while (!pending.empty()) {
        const GoalId id = pending.back();
        pending.pop_back();
        const Answer answer = sat.solve(possibly(id), conflicts);
        if (answer == Answer::no) frontier.goals()[id].status = GoalStatus::impossible_in_one_step;
        if (answer != Answer::yes) continue;
        frontier.goals()[id].has_state = true;
        std::erase_if(pending,
                      [&](GoalId other) { return frontier.goals()[other].has_state = sat.value(possibly(other)); });
    }
}

}  // namespace hilt
