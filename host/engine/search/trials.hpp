#pragma once

// All that compaction knows of a test, it learns by playing it. A pass of the simulator costs the same whatever its
// lanes hold, so trials of many tests share one, each watched for its own goals. Long waits are played alone, since
// only then can they be leapt.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/search/splice.hpp"
#include "host/engine/simulate/wide_simulator.hpp"

namespace hilt {

/// How many steps a run takes to reach a goal, with the one in which it does.
using StepCount = std::uint32_t;
inline constexpr StepCount not_reached = std::numeric_limits<StepCount>::max();

/// What the trials of one compaction have in common.
struct PlaySettings {
    const Aig* aig = nullptr;
    std::size_t width = 0;    ///< Of the inputs that tests drive.
    std::uint64_t cycle = 1;  ///< See InputShape.
    Deadline deadline;
    std::size_t jobs = 1;

    /// About the work of a step in all lanes, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t step_cost() const { return 1000 + aig->size(); }
};

struct TrialRun {
    Splice inputs;
    const Bits* start = nullptr;  ///< The state in which it begins, if not at power-up.
};

/// Trials that are watched for the same goals.
struct TrialSet {
    std::span<const Lit> goals;
    std::vector<TrialRun> trials;
    bool waits = false;  ///< See Tape.
};

/// How much a result tells. Each includes those before it.
enum class TrialDetail : std::uint8_t { steps, hits, end };

/// The steps from `begin` up to, and without, `end`.
struct LeaptSteps {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

/// Of a trial that was cut short it tells less, and nothing false.
struct TrialResult {
    StepCount steps = not_reached;  ///< To have reached all goals.
    std::vector<StepCount> hits;    ///< For each goal.
    std::optional<Bits> end;        ///< The state after the last step.
    std::vector<LeaptSteps> leaps;  ///< If it waits: those in which only counters moved.
};

class TrialRunner {
public:
    static constexpr std::uint64_t no_limit = std::uint64_t{1} << 62U;

    /// Trials may be watched for any of `goals`. The graph must outlive it.
    TrialRunner(const PlaySettings& settings, std::vector<Lit> goals);

    /// From now on, the deadline counts only after `least` more work, and trials that wait are given up after `most`.
    void limit(const Deadline& deadline, std::uint64_t least, std::uint64_t most = no_limit);
    /// A result for each trial, in order. There may be as many as a Wide has lanes.
    std::vector<TrialResult> play(std::span<const TrialSet> sets, TrialDetail detail);
    /// So far, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    class Pass;

    [[nodiscard]] bool is_late() const { return work_ >= least_ && settings_.deadline.expired(); }
    TrialResult play_alone(const TrialSet& set, const TrialRun& trial, TrialDetail detail);

    PlaySettings settings_;
    std::vector<Lit> goals_;
    Bits power_up_;
    std::optional<WideSimulator> wide_;
    std::optional<Simulator> narrow_;
    std::uint64_t work_ = 0;
    std::uint64_t least_ = 0;
    std::uint64_t most_ = no_limit;
};

}  // namespace hilt
