#pragma once

// The ways to settle goals, one a file, apart from the fuzzer. Each does work that grows with the round's effort and is
// counted in steps and conflicts, not in time, so that a seed gives the same result on every machine.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/prove/lemmas.hpp"
#include "host/engine/search/cores.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt {

struct Round {
    int effort = 0;
    std::vector<GoalId> goals;  ///< Those to work on. Some may have been settled since the round began.
    Deadline deadline;
    std::size_t steps_per_cycle = 1;  ///< By which SAT looks further ahead.
    Cores* cores = nullptr;           ///< For the tasks of the techniques that find tests.
    double portion = 1;               ///< Of the usual share, where its goals are only some of a round's.
    /// Runs from power-up that reach the rarest states found so far. What holds in all their steps may be invariant.
    std::vector<Sequence> runs;
    /// Raised by one of two techniques that run side by side, once it has left the other nothing to do.
    const std::atomic<bool>* is_over = nullptr;

    /// The most work that a technique which finds tests may do before the others have their turn, even if it finds
    /// more.
    [[nodiscard]] std::uint64_t share() const {
        return static_cast<std::uint64_t>(portion * 1e9) << std::min(effort, 20);
    }
    [[nodiscard]] bool has_ended() const { return deadline.expired() || (is_over != nullptr && is_over->load()); }
};

void wait_in_states(Frontier& frontier, const Round& round, const InputShape& shape, Random& random);

void solve_from_states(Frontier& frontier, const Round& round);

void prove_in_one_step(Frontier& frontier, const Round& round);

/// What proofs over time have found, apart from the frontier so that another technique can use that meanwhile.
struct Proved {
    std::vector<GoalRecord> goals;    ///< The frontier's. One that a witness is for counts as reached here.
    std::vector<Sequence> witnesses;  ///< From power-up, with values for the unknown inputs too.
};

Proved prove_over_time(std::vector<GoalRecord> goals, const Round& round, Lemmas& lemmas);

}  // namespace hilt
