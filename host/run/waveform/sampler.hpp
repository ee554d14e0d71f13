#pragma once

// From instants to steps, and to the few instants that can change the design's state.

#include <map>
#include <utility>

#include "host/run/waveform/instants.hpp"
#include "host/run/waveform/known_state.hpp"
#include "host/run/waveform/replay.hpp"
#include "host/run/waveform/settling.hpp"

namespace hilt::measure {

/// The clocks that have an edge at one time, and those of them that fall.
using Coincidence = std::pair<ClockSet, ClockSet>;

/// How the changes of one time followed each other, which a waveform does not say.
struct Order {
    /// What a simulator made of a clock that starts as if after an edge.
    enum class FirstEdge : std::uint8_t { none, taken, doubtful };

    Bits early;                              ///< A mask of the inputs that come before the edges,
    std::map<Coincidence, Bits> exceptions;  ///< and of those for which it is the other way round with some edges.
    ClockSet late = 0;                       ///< Their edges come after those of the others, and after all inputs.
    FirstEdge first_edge = FirstEdge::none;
};

/// What a waveform has had so far beside its steps.
struct Irregularities {
    std::uint64_t gaps = 0;
    std::uint64_t doubtful_edges = 0;  ///< A clock went to or from x.
    ClockSet first_edges = 0;          ///< The clocks that start as if after an edge.
    /// The first time at which an edge came with a change of an input, or with an edge that need not come with it.
    std::optional<Time> race;
    std::map<Coincidence, Bits> raced;  ///< Masks of the inputs that did, for the first few kinds of edges.
    ClockSet coincided = 0;             ///< The clocks that did.
    std::optional<Time> left_out;       ///< The last time, if its changes would have made a step.
    /// If edges saw the old inputs, the InstantLogic gives what the design's netlist gives for the steps.
    bool is_like_a_test = true;
    bool lacks_gap_steps = false;  ///< They take a sampler that `tracks_state`.
};

class Sampler {
public:
    struct Options {
        Order order;  ///< The new values of its early inputs go into Stretch::after.
        std::size_t most_instants = 0;
        bool sees_new = false;      ///< The steps have those too.
        bool tracks_state = false;  ///< That is slow.
    };

    /// The logic must outlive it.
    Sampler(const Recording& recording, const InstantLogic& logic, Options options);

    /// It never cuts an opening. Up to the first race, where it cuts depends only on the size and the first edge.
    void next(Stretch& stretch);
    [[nodiscard]] const Irregularities& found() const { return found_; }
    [[nodiscard]] const Instants& instants() const { return instants_; }

private:
    using Values = std::span<const Ternary>;

    void take(const Instant& now);
    void pass(const Instant& now);
    void start(const Edges& edges, Values values);
    void tick(const Edges& edges, const Instant& now);
    void note_races(Coincidence edges, const Instant& now);
    /// Gives the InstantLogic edges that may not have happened, and the test those that it needs to keep its phase.
    void blur(ClockSet ticks, ClockSet sure, Values values, std::optional<bool> holds);
    void settle(Values values);
    void flush(Values next);
    void add_step(Stretch::Kind kind, Time time, ClockSet ticks, Values before, Values after);
    void add_instant(ClockSet ticks, Values before, Values after, std::optional<bool> holds = false,
                     std::optional<bool> inverts = false);
    void lose();
    void forget(ClockPhase phase);
    Values idle(Values values);

    const InstantLogic& logic_;
    Options options_;
    Instants instants_;
    EdgeFinder edges_;
    Course course_;  ///< Of the instants.
    Settling settling_;
    Replay replay_;
    std::optional<KnownState> state_;
    Irregularities found_;
    Stretch* stretch_ = nullptr;
    std::size_t size_ = 256;  ///< It grows, so that a caller that needs only the start pays for no more.
    std::uint64_t stretches_ = 0;
    bool has_loads_;
    bool is_lost_ = false;
    Instant last_;                  ///< It has no values before the first.
    std::vector<Ternary> pending_;  ///< Inputs to settle on, unless the next step has the same effect. May be empty.
    bool has_settled_ = false;      ///< The last step has done that.
    std::vector<Ternary> seen_;
    std::vector<Ternary> idle_;
};

}  // namespace hilt::measure
