#pragma once

// An edit takes a stretch out of a test, or holds inputs still through one. It stands if the test still reaches its
// goals. To keep one edit for each pass of the simulator would take far too many passes. So some lanes try new edits,
// one each, while the others try those together that worked alone in the pass before. The best lane wins.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/trials.hpp"

namespace hilt {

/// A sequence from power-up, and the goals that it reaches and must go on reaching. There is at least one.
struct TestDraft {
    Sequence sequence;
    std::vector<Lit> goals;
    bool is_final = false;  ///< Editing has ended because no more edits were found.
};

/// Of the steps from `begin` up to, and without, `end`.
struct TestEdit {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Bits still;  ///< The inputs that keep their values. If it has no width, the steps are taken out.
    std::uint64_t gain = 0;
    int age = 0;  ///< The passes since it worked alone.
};

/// Improves one draft, pass by pass. A subclass says which edits to try, and what they gain.
class Editor {
public:
    /// The draft must outlive it.
    Editor(TestDraft& draft, const PlaySettings& settings, std::uint64_t seed);
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;
    virtual ~Editor() = default;

    [[nodiscard]] const TestDraft& draft() const { return draft_; }
    [[nodiscard]] const Tape& tape() const { return tape_; }
    /// What edits make less.
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    /// What the next pass may gain, to judge by the last ones.
    [[nodiscard]] double promise() const { return promise_ * static_cast<double>(size()); }

    /// About the work of a pass.
    [[nodiscard]] std::uint64_t pass_cost() const;

    /// At least one trial, and at most `lanes`. They last until learn() is called with their results.
    TrialSet propose(std::size_t lanes);
    void learn(std::span<const TrialResult> results);

protected:
    Random& random() { return random_; }

private:
    /// A new edit of at least one step. The small ones are for when little is left to gain: they should visit each
    /// place in turn.
    virtual TestEdit draw(bool small) = 0;
    [[nodiscard]] virtual std::uint64_t gain_of(const TestEdit& edit) const = 0;
    /// Follows each pass, with the new edits that worked in it. If the tape has changed, or if it waits and was played
    /// for the first time, `played` is its result.
    virtual void review(std::span<const TestEdit> worked, const TrialResult* played) = 0;

    /// Indices into `edits_`.
    using Selection = std::vector<std::size_t>;

    /// The trials in vain after which the draft is final.
    [[nodiscard]] std::uint64_t patience() const;
    void combine(std::size_t lanes);
    [[nodiscard]] Splice splice_of(const Selection& selection) const;
    void adopt(const Selection& selection, StepCount steps, std::vector<TestEdit>& others);

    TestDraft& draft_;
    std::size_t width_;
    std::uint64_t step_cost_;
    Tape tape_;
    Random random_;
    std::vector<TestEdit> edits_;  ///< Those that have worked alone, the best first. During a pass the new ones follow.
    std::size_t proven_ = 0;       ///< How many the former are.
    std::vector<Selection> selections_;
    bool is_new_ = true;
    std::uint64_t in_vain_ = 0;
    double promise_ = 0.25;  ///< As a share of size().
};

/// Whether it was worth `work`, in the units of Simulator::cost(), to take `gain` off something of this size.
bool repays(double gain, std::uint64_t size, std::uint64_t work);

/// Runs the editors, the most promising first, while that repays and for about `budget` work at most. Returns the work.
std::uint64_t run_editors(const PlaySettings& settings, const std::vector<Editor*>& editors, std::uint64_t budget);

}  // namespace hilt
