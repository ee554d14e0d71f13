#pragma once

// The ways to settle goals, one a file. Each does work that grows with the round's effort and is counted in steps and
// conflicts, not in time, so that a seed gives the same result on every machine.

#include <cstddef>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/frontier.hpp"
#include "host/engine/lemmas.hpp"
#include "host/engine/random.hpp"
#include "host/engine/stimulus.hpp"

namespace hilt {

struct Round {
    int effort = 0;
    std::vector<GoalId> goals;  ///< Those to work on. Some may have been settled since the round began.
    Deadline deadline;
};

void simulate_randomly(Frontier& frontier, const Round& round, const InputShape& shape, Random& random);

void climb(Frontier& frontier, const Round& round, const InputShape& shape, Random& random);

void wait_in_states(Frontier& frontier, const Round& round, const InputShape& shape, Random& random);

void solve_from_states(Frontier& frontier, const Round& round);

void prove_in_one_step(Frontier& frontier, const Round& round);

/// ABC has no measure of its whole work, so each of its runs is also stopped after a time. Returns false if one was.
bool prove_over_time(Frontier& frontier, const Round& round, Lemmas& lemmas, std::size_t jobs);

}  // namespace hilt
