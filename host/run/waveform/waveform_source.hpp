#pragma once

// Waveforms as tests. Their rows expect the outputs that were recorded.

#include <list>
#include <mutex>

#include "host/model/vectors/traces.hpp"
#include "host/run/pipeline/played_block.hpp"
#include "host/run/waveform/inputs_at_edges.hpp"

namespace hilt::measure {

/// What became of one waveform.
struct Replayed {
    VcdHeader header;
    InputsAtEdges inputs_at_edges;
    std::uint64_t steps = 0;
    std::uint64_t skipped_steps = 0;  ///< Before the first reset, if that is stated.
    std::uint64_t added_steps = 0;    ///< In which no clock of the waveform has a sure edge.
    std::uint64_t gap_steps = 0;      ///< That stand for what was not dumped.
    std::uint64_t unknown_steps = 0;  ///< With x or z on an input.
    std::uint64_t withheld = 0;       ///< Evaluations of the replay that the waveform does not show in full.
    std::uint64_t unknown_bits = 0;   ///< Of outputs: x or z in the waveform, though the design gives a value.
    std::uint64_t guessed_bits = 0;   ///< The other way round, after a reset.
    std::string first_unknown;        ///< The port and the time.
    std::optional<Place> doubt;       ///< As in Doubts, of a testbench's verdict.
    Irregularities irregularities;
    std::optional<Place> truncation;
    Verdict outputs;  ///< Those that were recorded, against the design's.
    Time failure_time;
};

struct Waveform {
    std::string test;
    Recording recording;     ///< Without a file, or without steps, the test gets the one row that a vector file needs.
    bool asks_model = true;  ///< False if it is known beforehand that the test cannot pass.
    Replayed replayed;       ///< Complete once the run has ended.
};

class WaveformSource : public Source {
public:
    /// Each row gets `requirement`. The logic and the waveforms must outlive it.
    WaveformSource(const InstantLogic& logic, std::span<Waveform> waveforms, std::string requirement, std::size_t jobs);

    bool next(Rows& rows, std::size_t most_rows) override;
    /// For Plan::record. Compares the recorded outputs, has the block expect those of them that its inputs give, and
    /// puts in doubt the steps in which the replay parts from the waveform.
    void review(PlayedBlock& played);

private:
    /// What review() needs of one Rows.
    struct Shown {
        Stretch stretch;
        Simulated simulated;  ///< Empty where the replay is like the waveform.
        Simulated other;      ///< With the new inputs, if the waveform fits both.
    };

    void read(Shown& shown);
    void add_rows(Stretch& stretch, Rows& rows) const;
    /// `at` is the step's place in the block, here and in the next.
    void compare_outputs(std::span<const Ternary> recorded, const Simulated& simulated, const Stretch::Step& step,
                         std::size_t at, PlayedBlock& played) const;
    /// Whether the probes may have seen anything else in the waveform than in the replay.
    [[nodiscard]] bool parts_from(const Shown& shown, const Stretch::Step& step, std::size_t at,
                                  const PlayedBlock& played) const;
    /// How much of an evaluation surely happened in a simulated step. Unless it `has_edge`, no clocked logic ran.
    [[nodiscard]] Known shown_of(const Evaluation& evaluation, const Simulated& simulated, std::size_t step,
                                 bool has_edge) const;

    const InstantLogic& logic_;
    const Interface& interface_;
    std::span<Waveform> waveforms_;
    std::string requirement_;
    StretchSimulators simulators_;
    std::size_t test_ = 0;
    std::size_t most_instants_ = 0;
    std::optional<Sampler> sampler_;
    bool has_chosen_ = false;
    bool simulates_ = false;
    bool tracks_state_ = false;
    bool has_reviewed_ = false;
    std::mutex mutex_;        ///< Guards the two lists, but not what is in them.
    std::list<Shown> shown_;  ///< In the order of the rows, from those of the latest review on.
    std::list<Shown> spare_;  ///< Their memory serves again.
};

}  // namespace hilt::measure
