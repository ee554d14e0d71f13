#pragma once

// The edges of a waveform's clocks, and where in their cycles the clocks stand.

#include <string>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/run/waveform/instant_logic.hpp"

namespace hilt::measure {

/// All that the clocks remember.
struct ClockPhase {
    ClockSet levels = 0;    ///< Of those that are toggled.
    std::size_t place = 0;  ///< In the table.

    friend bool operator==(const ClockPhase&, const ClockPhase&) = default;
};

/// The clocks of a run of steps, from power-up.
class Course {
public:
    /// The logic must outlive it.
    explicit Course(const InstantLogic& logic);

    [[nodiscard]] ClockPhase phase() const { return {ticker_.levels() & logic_->clocking.toggled(), place_}; }
    /// What ticks in the next step if nothing rests.
    [[nodiscard]] ClockSet due() const { return ticker_.due(); }
    /// What to tick next on the way to a phase. It is 0 there.
    [[nodiscard]] ClockSet towards(ClockPhase goal) const;
    /// Takes a step, and sets its rest bits, which must be 0, in `inputs`.
    void take(ClockSet ticks, std::span<Ternary> inputs);

private:
    const InstantLogic* logic_;
    Ticker ticker_;
    std::size_t place_ = 0;
    std::vector<std::uint64_t> rests_;  ///< Empty if there are no rest bits.
};

/// What the clocks did at one time.
struct Edges {
    enum class Kind : std::uint8_t {
        ordinary,
        first,    ///< Time 0. `doubtful` has the clocks that start as if after an edge.
        lost,     ///< Nothing says where the clocks stand, or what they have done.
        resumed,  ///< The first time that it is known again. `phase` is the one after its edges, which are left out.
    };
    Kind kind = Kind::ordinary;
    ClockSet sure = 0;
    ClockSet doubtful = 0;  ///< To or from x.
    ClockPhase phase;       ///< Before them.
};

class EdgeFinder {
public:
    /// `file` and `timescale` are for messages. The logic must outlive it.
    EdgeFinder(const InstantLogic& logic, std::string file, std::string timescale);

    /// Takes each instant in which a clock may have changed. Throws an input error if it breaks a declared ratio.
    Edges take(const Instant& now);
    [[nodiscard]] ClockPhase phase() const { return phase_; }
    /// Whether a toggled clock is unknown, so that no step can be sampled.
    [[nodiscard]] bool lacks_level() const { return (last_.unknown & clocking_.toggled()) != 0; }

private:
    [[nodiscard]] ClockSet first_edges(Ternary clocks) const;
    void follow(ClockSet ticks, Time time);
    Edges search(ClockSet ticks, Time time);
    [[nodiscard]] Error broken_ratio(ClockSet ticks, Time time) const;

    const InstantLogic& logic_;
    const Clocking& clocking_;
    std::string file_;
    std::string timescale_;
    Ternary last_;  ///< As InstantLogic::clocks_in() gives them.
    bool is_first_ = true;
    ClockSet started_ = 0;  ///< Those that have had a level.
    ClockPhase phase_;
    bool is_lost_ = false;
    std::vector<ClockPhase> cycle_;       ///< Of the related clocks, by place.
    std::vector<ClockPhase> candidates_;  ///< While it is lost: those of them that fit what has followed.
};

}  // namespace hilt::measure
