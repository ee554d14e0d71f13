#pragma once

// What a search has found so far: the states in which something new happened, and the goals that they serve. A goal
// counts as reached only when simulation has seen it, so a solver reports here by playing its inputs.

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/goal.hpp"
#include "host/engine/search/state.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// The most steps that a test with a long wait may have.
inline constexpr std::uint64_t longest_test = 20'000'000;

/// A state in which something new happened, and what has been tried from it.
struct KeptState {
    StateRef state;
    bool has_earlier = false;  ///< The state a few steps before it has been kept, or is not wanted.
    int solved_effort = -1;    ///< The greatest effort with which SAT has searched from here.
    int waited_effort = -1;    ///< The same for waiting.
};

struct GoalRecord {
    Goal goal;
    GoalStatus status = GoalStatus::open;
    StateRef state;              ///< Where it was reached.
    int effort = 0;              ///< With which to try it next.
    Lit fallback = unset;        ///< What `goal.surely` becomes after the first round.
    bool seen_possible = false;  ///< `possibly` has a witness, so no proof will come.
    bool has_state = false;      ///< Some state makes `possibly` true, so no proof in one step will come.
    std::uint64_t distance = 0;  ///< If it is not 0: the steps of the shortest witness, which is too long for a test.
};

/// A literal that simulation has seen true in the step of a state.
struct Find {
    Lit lit;  ///< It is `unset` for something new that the graph has no literal for.
    StateRef state;
};

class Frontier {
public:
    /// A state is also kept when one of `landmarks` is true for the first time.
    Frontier(const Aig& aig, std::size_t input_width, std::vector<Lit> landmarks);

    [[nodiscard]] const Aig& aig() const { return aig_; }
    [[nodiscard]] std::vector<GoalRecord>& goals() { return goals_; }
    [[nodiscard]] const std::vector<GoalRecord>& goals() const { return goals_; }
    /// The first is power-up, or what begin_with() made it. They are only ever added to.
    [[nodiscard]] std::vector<KeptState>& states() { return states_; }
    [[nodiscard]] const std::vector<KeptState>& states() const { return states_; }
    [[nodiscard]] const StateRef& power_up() const { return power_up_; }
    /// States on the way of the runs that sample() was given.
    [[nodiscard]] const std::vector<StateRef>& samples() const { return samples_; }
    [[nodiscard]] std::vector<GoalId> open_goals() const;
    /// What a test must make true for each of them.
    [[nodiscard]] std::vector<Lit> wanted() const;
    /// Those of `goals` that are still open.
    [[nodiscard]] std::vector<GoalId> open_among(std::vector<GoalId> goals) const;
    /// Those that have not been true yet.
    [[nodiscard]] const std::vector<Lit>& landmarks() const { return landmarks_; }

    /// From now on, simulates only what the open goals and `reserved` depend on. States stay valid for that logic
    /// alone, so goals that are added later must lie within it.
    void focus(std::span<const Lit> reserved);
    /// What every simulation must depend on, for its states to be valid.
    [[nodiscard]] const std::vector<Lit>& roots() const { return roots_; }

    /// Has techniques start after these steps, and never go back into them. It must be focused, and have kept nothing.
    void begin_with(Sequence steps);
    /// Runs each sequence from its state, and records what they reach. Returns how many goals that was.
    std::size_t play(std::span<const StateRef> starts, std::span<const Sequence> sequences, const Deadline& deadline);
    std::size_t play(const StateRef& start, const Sequence& sequence, const Deadline& deadline = {}) {
        return play(std::span(&start, 1), std::span(&sequence, 1), deadline);
    }
    /// Records what another simulation has found, and keeps the shallowest state for each literal. Returns how many
    /// goals that reached.
    std::size_t take(std::vector<Find> finds);
    /// Plays those of the runs from power-up that find anything, in order, and keeps `reserved` in its focus.
    void follow(std::span<const Sequence> runs, std::span<const Lit> reserved, const Deadline& deadline);
    /// Adds the states of these runs from power-up to the samples: all, or evenly spaced ones if they are too many.
    void sample(std::span<const Sequence> runs, const Deadline& deadline);
    /// Holds the inputs from a state on, until that reaches a goal, nothing more will happen, or `budget` work is done.
    /// Returns the work.
    std::uint64_t wait(const StateRef& start, const Bits& inputs, std::uint64_t budget, const Deadline& deadline);
    /// Keeps the state that came `steps` before another on its path, which must be longer than that. Returns the work.
    std::uint64_t keep_earlier(const ReachedState& later, std::uint64_t steps);

    /// Inputs from power-up whose last step makes a reached goal true.
    [[nodiscard]] Sequence witness(GoalId goal) const { return goals_[goal].state->way(); }
    /// The witnesses of up to 64 of the goals that were reached last. None begins another.
    [[nodiscard]] std::vector<Sequence> rarest_runs() const;

private:
    class Run;

    /// Tries 1 to 64 sequences from power-up at once, and keeps nothing. Playing any but those returned finds nothing.
    Lanes worth_playing(std::span<const Sequence> sequences, const Deadline& deadline);
    /// Of the roots. It is made when it is first needed.
    Simulator& simulator();

    const Aig& aig_;
    std::vector<Lit> landmarks_;
    std::vector<Lit> roots_;
    std::vector<GoalRecord> goals_;
    StateRef power_up_;
    std::vector<KeptState> states_;
    std::vector<StateRef> samples_;
    std::set<std::uint64_t> landings_;  ///< The ends of waits for which a state has been kept.
    std::optional<Simulator> simulator_;
};

}  // namespace hilt
