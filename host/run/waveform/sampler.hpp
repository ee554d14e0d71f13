#pragma once

// From instants to steps, and to the few instants that can change the design's state.

#include "host/run/waveform/instants.hpp"
#include "host/run/waveform/known_state.hpp"

namespace hilt::measure {

/// A part of a waveform.
struct Stretch {
    enum class Kind : std::uint8_t {
        recorded,
        reset,  ///< Stands for an asynchronous reset that came and went between two edges.
        gap,    ///< Stands for what was not dumped.
    };
    struct Step {
        Kind kind = Kind::recorded;
        std::uint64_t time = 0;
        std::size_t instant = 0;  ///< Of its edge, if it is recorded.
    };

    std::uint64_t number = 0;
    bool is_last = false;
    std::vector<Step> steps;
    std::size_t skipped = 0;      ///< So many of them come before the opening under a stated reset.
    std::vector<Ternary> values;  ///< For each step: its inputs, and the other signals as they stood before it.
    /// For each instant, the inputs of the InstantLogic: without and with what changed at the time of an edge.
    std::vector<Ternary> before;
    std::vector<Ternary> after;
};

/// What a waveform has had so far beside its steps.
struct Irregularities {
    std::uint64_t gaps = 0;
    std::uint64_t doubtful_edges = 0;   ///< The clock went to or from x.
    std::optional<std::uint64_t> race;  ///< The time of the first edge at which an input changed.
    Bits raced;                         ///< A mask of all that did.
    /// If edges saw the old inputs, the InstantLogic gives what the design's netlist gives for the steps.
    bool is_like_a_test = true;
    bool lacks_gap_steps = false;  ///< They take a sampler that `tracks_state`.
};

class Sampler {
public:
    struct Options {
        Bits early;  ///< The inputs whose new values go into Stretch::after.
        std::size_t most_instants = 0;
        bool sees_new = false;      ///< The steps have those too.
        bool tracks_state = false;  ///< That is slow.
    };

    /// The logic must outlive it.
    Sampler(const Recording& recording, const InstantLogic& logic, Options options);

    /// It never cuts an opening. Up to the first race, where it cuts depends on no option but the size.
    void next(Stretch& stretch);
    [[nodiscard]] const Irregularities& found() const { return found_; }
    [[nodiscard]] const Instants& instants() const { return instants_; }

private:
    using Values = std::span<const Ternary>;

    void take(const Instant& now);
    void pass_edge(const Instant& now);
    void settle(Values values);
    void flush();
    void add_instant(Values before, Values after, std::optional<bool> takes_edge);
    void forget();
    void take_step(std::uint64_t time, Values after);
    void add_step(Stretch::Step step, Values inputs);
    void bridge_gap();
    [[nodiscard]] Values inputs_of(Values values) const { return values.first(logic_.input_words); }
    /// A mask of the asynchronous resets that are surely asserted. `values` may be empty.
    [[nodiscard]] std::uint64_t resets_in(Values values) const;

    const InstantLogic& logic_;
    const Interface& interface_;
    Options options_;
    Instants instants_;
    std::optional<KnownState> state_;
    Irregularities found_;
    Stretch* stretch_ = nullptr;
    std::size_t size_ = 256;  ///< It grows, so that a caller that needs only the start pays for no more.
    std::uint64_t stretches_ = 0;
    Instant last_;                  ///< It has no values before the first.
    std::vector<Ternary> pending_;  ///< Inputs to settle on, unless the next edge has the same effect. May be empty.
    bool follows_edge_ = false;     ///< A test's step settles on them too.
    std::vector<Ternary> pulse_;    ///< The values during a reset since the last step. May be empty.
    std::uint64_t held_at_edge_ = 0;
    std::uint64_t held_steps_ = 0;  ///< Of what may be the opening.
    bool can_open_ = true;
    std::uint64_t gap_steps_ = 0;    ///< That make a replay forget what it knew of the registers, and are still due.
    std::uint64_t gap_bridged_ = 0;  ///< The same, if they stand before an opening that may yet break off.
};

}  // namespace hilt::measure
