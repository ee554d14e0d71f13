#pragma once

// Makes a test of a waveform's steps: one that starts at power-up, and opens as a stated reset demands.

#include "hil/core/opening.hpp"
#include "host/run/waveform/edges.hpp"
#include "host/run/waveform/stretch.hpp"

namespace hilt::measure {

class Replay {
public:
    using Values = std::span<const Ternary>;

    /// The logic must outlive it.
    explicit Replay(const InstantLogic& logic);

    /// Steps go into this one from now on.
    void begin(Stretch& stretch) { stretch_ = &stretch; }
    /// Adds a step in which the clocks, standing at `phase`, tick. `recorded` has all signals as they stood before it.
    void add(Stretch::Step step, ClockSet ticks, ClockPhase phase, Values inputs, Values recorded);
    /// Any inputs may have come since the last step. So many unknown ones make the test forget what they could change.
    void leave_gap(std::uint64_t steps) { gap_steps_ = std::max(gap_steps_, steps); }
    /// At the end of a stretch: leaves out an opening that is not whole, if the resets are stated.
    void end();
    /// Whether the next step may go on with an opening.
    [[nodiscard]] bool is_opening() const { return can_open_ && !held_.empty(); }
    /// Whether the test has had just the waveform's steps.
    [[nodiscard]] bool is_faithful() const { return is_faithful_; }

private:
    void push(Stretch::Step step, ClockSet ticks, Values inputs, Values recorded = {});
    void fill_opening(Stretch::Kind kind, Values inputs);
    void bridge_gap();
    void skip();
    void catch_up(ClockPhase phase, Stretch::Kind kind, Values inputs);
    void follow_resets(Values inputs);
    /// Gives it the last step.
    void count_in(OpeningCount& count) const;

    const InstantLogic& logic_;
    const Interface& interface_;
    Stretch* stretch_ = nullptr;
    Course course_;
    bool is_faithful_ = true;
    bool can_open_ = true;
    std::vector<Ternary> held_;  ///< The last inputs of what may be the opening. Empty before it.
    OpeningCount opening_;
    bool has_ticked_ = false;         ///< In it.
    std::vector<bool> was_asserted_;  ///< By reset.
    OpeningCount since_reset_;
    bool is_after_reset_ = false;
    std::uint64_t gap_steps_ = 0;    ///< That are still due.
    std::uint64_t gap_bridged_ = 0;  ///< The same, if they stand before an opening that may yet break off.
};

}  // namespace hilt::measure
