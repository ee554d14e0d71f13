#pragma once

// What the report says of the measured tests.

#include "host/app/measure/judgement.hpp"
#include "host/app/measure/testbench.hpp"
#include "host/run/waveform/waveform_source.hpp"

namespace hilt::measure {

/// What became of one test.
struct Outcome {
    std::string file;  ///< The waveform, or the testbench's first file, as given.
    std::optional<TestbenchRun> testbench;
    Replayed replayed;
    Judgement judgement;

    void judge(Testimony testimony, const Options& given) {
        judgement = judge_test(std::move(testimony), given, !has_finished() || ended(TestbenchRun::End::failed));
    }
    [[nodiscard]] bool ended(TestbenchRun::End end) const { return testbench && testbench->end == end; }
    [[nodiscard]] bool has_failed() const {
        return ended(TestbenchRun::End::failed) || replayed.outputs.mismatch_count != 0 ||
               judgement.verdict == Checks::failed;
    }
    [[nodiscard]] bool has_finished() const { return !ended(TestbenchRun::End::stopped) && !replayed.truncation; }
    [[nodiscard]] bool is_vouched() const { return judgement.verdict == Checks::passed && !has_failed(); }
};

/// Adds the section "measure", and the warnings. There is an outcome for each of the report's tests.
/// `adopted` has the options that the design took from the testbench.
void give_account(std::span<const Outcome> outcomes, const Options& given, const std::string& adopted, Report& report);

}  // namespace hilt::measure
