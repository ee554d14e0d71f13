#pragma once

// Replays waveforms on the instrumented design, a step at a time.

#include "hil/core/stepper.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/app/measure/keeper.hpp"
#include "host/run/pipeline/meter.hpp"
#include "host/run/waveform/reading.hpp"

namespace hilt::measure {

/// What became of one waveform.
struct Replayed {
    VcdHeader header;
    Reading reading;
    std::uint64_t race_time = 0;  ///< Of the first edge at which an input changed.
    std::uint64_t steps = 0;
    std::uint64_t skipped_steps = 0;  ///< Before the first reset, if that is stated.
    std::uint64_t added_steps = 0;    ///< That stand for a reset between two edges.
    std::uint64_t gap_steps = 0;      ///< That stand for what was not dumped.
    std::uint64_t unknown_steps = 0;  ///< With x or z on an input.
    std::uint64_t withheld = 0;       ///< Evaluations of the replay that the waveform does not show in full.
    std::uint64_t unknown_bits = 0;   ///< Of outputs: x or z in the waveform, though the design gives a value.
    std::uint64_t guessed_bits = 0;   ///< The other way round, after a reset.
    std::string first_unknown;        ///< The port and the time.
    std::optional<Place> doubt;       ///< As in Doubts, of a testbench's verdict.
    Irregularities irregularities;
    std::optional<Place> truncation;
    Failure failure;  ///< With no mismatches if there is none.
    std::uint64_t failure_time = 0;
};

class Replayer {
public:
    /// The run's report must have its tests, with no rows yet. Each row gets `requirement`.
    Replayer(TestRun& run, Shadow& shadow, std::string requirement);

    Replayed replay(std::size_t test, const Recording& recording);
    /// Gives a test that has no steps the one row that a vector file needs.
    void fill(std::size_t test);
    void finish();

private:
    /// Takes a step's inputs, and its sample unless hilt has added it. False ends the waveform there.
    using OnStep = std::function<bool(const Masked& inputs, const Sample* sample)>;

    void follow(const Recording& recording, const OnStep& on_step);
    [[nodiscard]] bool holds_reset(const Masked& inputs) const;
    std::optional<std::uint64_t> find_opening(const Recording& recording);
    void bridge_gap();
    [[nodiscard]] Row row_for(const Masked& inputs) const;
    void play(const Masked& inputs, const Sample* sample);
    Masked compare(const Sample& sample, const Masked& predicted);
    void note_unknown(std::uint64_t time, const Bits& outputs);
    void credit(PointId point, const Sighting& sighting, bool conditions_known);

    TestRun& run_;
    const Interface& interface_;
    std::string requirement_;
    const Rig& rig_;
    Stepper measuring_;
    Stepper judged_;
    Shadow& shadow_;
    Keeper keeper_;
    bool needs_reset_;            ///< A reset is stated, so a test starts where it is first held.
    std::vector<Test> openings_;  ///< The first steps of each test, which the meter must know before it takes any.
    Meter meter_;
    std::size_t test_ = 0;
    Replayed result_;
    std::uint64_t gap_steps_ = 0;  ///< As in Sample, until they have been played.
    bool was_reset_ = false;
    bool is_recorded_ = false;  ///< The step that is being played is one of the waveform's.
};

}  // namespace hilt::measure
