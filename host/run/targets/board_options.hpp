#pragma once

#include <optional>
#include <string>

#include "hil/core/files.hpp"

namespace hilt {

struct BoardOptions {
    std::string name;  ///< Of a built-in board, or the path of a description.
    std::string serial;
    std::optional<double> frequency;  ///< Of the design's clock, in Hz.
    bool probes = false;
    fs::path bitstream;  ///< Empty to build one.
    bool no_program = false;
};

}  // namespace hilt
