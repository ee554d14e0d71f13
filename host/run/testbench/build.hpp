#pragma once

#include <span>
#include <string>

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

/// Edits Verilator's C++, since the testbench's own `$dumpvars` would replace a file of the user's, perhaps the
/// waveform of another simulator. Throws a tool error if that names a waveform and opens it in a way that is not known
/// here.
void disable_dumpvars(std::span<std::string> texts);

TestbenchProgram build_testbench(const Testbench& testbench, const Design& design, std::size_t jobs);

}  // namespace hilt::measure
