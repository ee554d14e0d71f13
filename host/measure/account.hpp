#pragma once

// What the report says of the measured tests.

#include "host/measure/replay.hpp"
#include "host/measure/testbench.hpp"

namespace hilt::measure {

/// What became of one test.
struct Outcome {
    std::string file;  ///< The waveform, or the testbench's first file, as given.
    std::optional<TestbenchRun> testbench;
    Replayed replayed;

    [[nodiscard]] bool ended(TestbenchRun::End end) const { return testbench && testbench->end == end; }
    [[nodiscard]] bool has_failed() const {
        return ended(TestbenchRun::End::failed) || replayed.failure.mismatch_count != 0;
    }
    [[nodiscard]] bool has_finished() const { return !ended(TestbenchRun::End::stopped) && !replayed.truncation; }
};

/// Adds the section "measure", and the warnings. There is an outcome for each of the report's tests.
void give_account(std::span<const Outcome> outcomes, Report& report);

}  // namespace hilt::measure
