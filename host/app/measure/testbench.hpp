#pragma once

// Runs a user's testbench under Verilator, and records its waveform.

#include "host/app/jobs/jobs.hpp"
#include "host/run/testbench/build.hpp"

namespace hilt::measure {

struct TestbenchRun {
    enum class End : std::uint8_t {
        finished,       ///< With `$finish`.
        out_of_events,  ///< Without.
        failed,
        stopped,  ///< By hilt.
    };
    End end = End::finished;
    std::string reason;           ///< Why it failed, or was stopped.
    fs::path log;                 ///< All that it printed.
    std::string log_tail;         ///< As much of that as the results keep.
    fs::path waveform;            ///< Empty unless it has lived to write all of it.
    std::vector<fs::path> fills;  ///< As in Recording,
    std::vector<fs::path> reads;  ///< and so are these.
    std::vector<fs::path> fill_logs;
    bench::Dependence dependence;
};

/// Its files are written to `folder`. Throws an input error if Verilator cannot simulate it.
TestbenchRun run_testbench(const Testbench& testbench, const Design& design, const SessionOptions& options,
                           const Options& given, const SearchLimits& limits, const fs::path& folder);

}  // namespace hilt::measure
