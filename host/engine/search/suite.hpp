#pragma once

// The tests under compaction, with the step in which each first reaches each goal. What it records is always true,
// though time may leave it incomplete. So it can be trimmed, or handed back, at any moment without losing a goal.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/search/editor.hpp"
#include "host/engine/search/trials.hpp"

namespace hilt {

class WorkingSuite {
public:
    struct Member {
        Sequence sequence;
        std::vector<StepCount> hits;  ///< For each goal.
        std::optional<Bits> end;      ///< The state after it, if that is known.
        std::vector<Lit> final_for;   ///< If there are any: goals for which no more cuts were found, in order.
    };
    /// Steps for a test to go on with.
    struct Tail {
        std::size_t test = 0;
        Sequence steps;
    };

    /// The goals must be in order and distinct. They and the graph must outlive it.
    WorkingSuite(const PlaySettings& settings, std::span<const Lit> goals);

    [[nodiscard]] const PlaySettings& settings() const { return settings_; }
    [[nodiscard]] std::span<const Lit> goals() const { return goals_; }
    [[nodiscard]] const std::vector<Member>& tests() const { return tests_; }
    /// How many tests are known to reach the goal.
    [[nodiscard]] std::size_t reachers(std::size_t goal) const { return reachers_[goal]; }
    /// The steps, and one more for each test, which will end with a step that shows what its last edge did.
    [[nodiscard]] std::uint64_t size() const;

    void set_deadline(const Deadline& deadline) { settings_.deadline = deadline; }

    /// Adds a test, of which the `hits` that lie within it are known.
    void add(Sequence sequence, std::vector<StepCount> hits);
    /// Replaces the tests with those of a suite for the same goals.
    void take_tests(WorkingSuite&& other);
    /// Adds a test of no steps, and returns its number.
    std::size_t begin_test();
    /// Appends each tail to its test, whose end must be known, and plays it. No two have the same test.
    void extend(std::span<const Tail> tails);
    /// Records that a test has reached a goal after so many steps at the latest.
    void note_hit(std::size_t test, std::size_t goal, StepCount steps);
    /// Keeps only the first steps of a test, whatever is lost.
    void truncate(std::size_t test, std::uint64_t steps);
    /// Ends each test with the last goal that no other reaches, and drops those that have none.
    void trim();
    /// Plays the tests whose ends are not known.
    void find_ends();

    /// Gives each goal to the first test in `order` that reaches it, and has `change` edit the tests for their goals.
    /// With `cuts`, it leaves out those that were final for the same goals or fewer. Then it trims the suite.
    void edit(std::span<const std::size_t> order, bool cuts, const std::function<void(std::span<TestDraft>)>& change);

    /// Plays trials of whole tapes, for all goals and on all jobs. It does `grace` work even past the deadline.
    std::vector<TrialResult> play(std::span<const TrialRun> trials, std::uint64_t grace = 0);
    /// All that was done to it, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t work() const { return work_; }
    void add_work(std::uint64_t work) { work_ += work; }

private:
    void replay(std::span<const std::size_t> tests);
    void take(std::size_t test, TrialResult result, std::uint64_t offset);

    PlaySettings settings_;
    std::span<const Lit> goals_;
    std::vector<Member> tests_;
    std::vector<std::uint32_t> reachers_;
    TrialRunner runner_;
    std::uint64_t work_ = 0;
};

}  // namespace hilt
