#pragma once

#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt::measure {

/// The tests that a user already has.
struct Options {
    std::vector<fs::path> waveforms;
    std::vector<fs::path> testbench;  ///< The files of one testbench.
    std::string testbench_top;        ///< Inferred if empty.
    std::vector<std::string> plusargs;
    std::string scope;                      ///< The design's instance, as `tb.dut`. Inferred if empty.
    std::vector<std::string> requirements;  ///< That all of these tests verify.
    std::string pass_pattern;               ///< Empty for none.
    std::string fail_pattern;               ///< The same.
    std::vector<fs::path> logs;             ///< One for each waveform, or none.
    std::vector<fs::path> verdicts;         ///< JUnit files.
};

}  // namespace hilt::measure
