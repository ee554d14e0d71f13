#pragma once

#include "host/app/jobs/jobs.hpp"
#include "host/run/testbench/options.hpp"

namespace hilt::measure {

/// Replays each waveform, and that of the testbench, as a test. The limits hold for the testbench, and again for the
/// brief search that tells which holes no test could close.
Report run_measure(const SessionOptions& options, const Options& given, const SearchLimits& limits);

}  // namespace hilt::measure
