#pragma once

// Runs a user's testbench under Verilator, on the sources as they are, and records its waveform.

#include "host/measure/options.hpp"
#include "host/run/test_run.hpp"

namespace hilt::measure {

struct TestbenchRun {
    enum class End : std::uint8_t {
        finished,       ///< With `$finish`.
        out_of_events,  ///< Without.
        failed,
        stopped,  ///< By hilt.
    };
    End end = End::finished;
    std::string reason;         ///< Why it failed, or was stopped.
    std::string output;         ///< What it printed.
    bool has_waveform = false;  ///< It has lived to write all of it.
};

/// Adds the files that Verilator reads to the run's inputs. Throws an input error if it cannot simulate them.
TestbenchRun run_testbench(TestRun& run, const SessionOptions& options, const Options& given,
                           const SearchLimits& limits, const fs::path& waveform);

}  // namespace hilt::measure
