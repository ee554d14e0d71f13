#pragma once

#include "host/model/design/design.hpp"
#include "host/run/testbench/options.hpp"
#include "host/run/testbench/preprocess.hpp"

namespace hilt::measure {

/// How the program exits, with its waveform complete, if the simulation ends without `$finish`, or with an error.
inline constexpr int out_of_events_status = 75;
inline constexpr int failed_status = 76;

/// A testbench, and the design that it runs.
struct Testbench {
    DesignOptions design;  ///< With the testbench's parameters and macros.
    bench::Bench bench;
    std::vector<fs::path> files;  ///< All that it is made of, the design's too.
    std::vector<fs::path> controls;
};

/// Throws an input error if the logic that it runs cannot be measured.
Testbench read_testbench(const DesignOptions& design, const Options& given);

struct TestbenchProgram {
    fs::path path;           ///< Its template says what arguments it takes.
    bool has_fills = false;  ///< What it puts in the place of unknown values may reach an input or a check.
    bench::Dependence dependence;
};

TestbenchProgram build_testbench(const Testbench& testbench, const Design& design, std::size_t jobs);

}  // namespace hilt::measure
