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
};

}  // namespace hilt::measure
