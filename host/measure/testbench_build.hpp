#pragma once

#include "host/measure/options.hpp"
#include "host/run/test_run.hpp"

namespace hilt::measure {

/// How the program exits, with its waveform complete, if the simulation ends without `$finish`, or with an error.
inline constexpr int out_of_events_status = 75;
inline constexpr int failed_status = 76;

/// A program that runs the testbench. Its arguments are the path for its waveform, and then the plusargs.
fs::path build_testbench(TestRun& run, const SessionOptions& options, const Options& given);

}  // namespace hilt::measure
