#pragma once

// What a search has found so far: a tree of reached states, and the goals that they serve. Every technique reports
// here by playing its inputs, so a goal counts as reached only when simulation has seen it.

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/goal.hpp"
#include "host/engine/simulate/sequence.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// The most steps that a test with a long wait may have.
inline constexpr std::uint64_t longest_test = 20'000'000;

/// State 0 is power-up.
using StateId = std::size_t;

/// A state in which something new happened.
struct ReachedState {
    StateId parent = 0;
    Sequence path;  ///< From the parent.
    std::uint64_t depth = 0;
    Bits latches;
    Bits inputs;  ///< Those under which it happened.
    std::uint64_t random_starts = 0;
    bool has_earlier = false;  ///< The state a few steps before it has been kept, or is not wanted.
    int solved_effort = -1;    ///< The greatest effort with which SAT has searched from here.
    int waited_effort = -1;    ///< The same for waiting.
};

struct GoalRecord {
    Goal goal;
    GoalStatus status = GoalStatus::open;
    StateId state = 0;           ///< Where it was reached.
    int effort = 0;              ///< With which to try it next.
    int pdr_effort = 1;          ///< The same for PDR on it alone.
    Lit fallback = unset;        ///< What `goal.surely` becomes after the first round.
    bool seen_possible = false;  ///< `possibly` has a witness, so no proof will come.
    std::uint64_t distance = 0;  ///< If it is not 0: the steps of the shortest witness, which is too long for a test.
};

class Frontier {
public:
    /// A state is also kept when one of `landmarks` is true for the first time.
    Frontier(const Aig& aig, std::size_t input_width, std::vector<Lit> landmarks);

    [[nodiscard]] const Aig& aig() const { return aig_; }
    [[nodiscard]] std::vector<GoalRecord>& goals() { return goals_; }
    [[nodiscard]] const std::vector<GoalRecord>& goals() const { return goals_; }
    [[nodiscard]] std::vector<ReachedState>& states() { return states_; }
    [[nodiscard]] std::vector<GoalId> open_goals() const;
    /// What a test must make true for each of them.
    [[nodiscard]] std::vector<Lit> wanted() const;
    /// Those of `goals` that are still open.
    [[nodiscard]] std::vector<GoalId> open_among(std::vector<GoalId> goals) const;

    /// From now on, simulates only what the open goals and `reserved` depend on. States stay valid for that logic
    /// alone, so goals that are added later must lie within it.
    void focus(std::span<const Lit> reserved);
    /// Runs each sequence from its state, and records what they reach. Returns how many goals that was.
    std::size_t play(std::span<const StateId> starts, std::span<const Sequence> sequences, const Deadline& deadline);
    std::size_t play(StateId start, const Sequence& sequence) {
        return play(std::span(&start, 1), std::span(&sequence, 1), {});
    }
    /// Tries 1 to 64 sequences from power-up at once, and keeps nothing. Playing any but those returned finds nothing.
    Lanes worth_playing(std::span<const Sequence> sequences);
    /// Holds the inputs from a state on, until that reaches a goal, nothing more will happen, or `budget` work is done.
    /// Returns the work.
    std::uint64_t wait(StateId start, const Bits& inputs, std::uint64_t budget, const Deadline& deadline);
    /// Keeps the state to which `path` leads, with the inputs to go on with. Returns the work.
    std::uint64_t keep(StateId start, Sequence path, Bits inputs);
    /// Keeps the state that came `steps` before another on its path, which must be longer than that. Returns the work.
    std::uint64_t keep_earlier(StateId later, std::uint64_t steps);
    [[nodiscard]] std::uint64_t step_cost() const { return simulator_.cost(); }

    /// Inputs from power-up whose last step makes a reached goal true.
    [[nodiscard]] Sequence witness(GoalId goal) const;
    /// The witnesses of up to 64 of the goals that were reached last. None begins another.
    [[nodiscard]] std::vector<Sequence> rarest_runs() const;

private:
    class Run;

    const Aig& aig_;
    std::vector<Lit> landmarks_;
    std::vector<GoalRecord> goals_;
    std::vector<ReachedState> states_;
    std::set<std::uint64_t> landings_;  ///< The ends of waits for which a state has been kept.
    Simulator simulator_;
};

}  // namespace hilt
