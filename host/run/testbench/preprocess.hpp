#pragma once

// Verilator's preprocessor makes one text of the design and its testbench. That is the text which slang examines and
// which Verilator then builds, so the two cannot read different macros or files.

#include "host/frontend/testbench/bench.hpp"

namespace hilt::measure {

struct Preprocessed {
    bench::Text text;
    std::vector<std::string> defines;  ///< As in DesignOptions: those that were given, and the testbench's.
    std::vector<fs::path> files;       ///< All that were read.
    std::vector<fs::path> controls;    ///< Verilator's own configuration files, which are not in the text.
};

/// A macro of the testbench that changes the design's text is defined for the design too. Throws an input error if one
/// that was given contradicts it.
Preprocessed preprocess(const DesignOptions& design, const std::vector<fs::path>& testbench);

/// Runs Verilator, and returns what it printed. Throws an input error, with its place, if it refuses the sources.
std::string run_verilator(const std::vector<std::string>& arguments, const fs::path& folder);

}  // namespace hilt::measure
