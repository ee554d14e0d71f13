#pragma once

// The text of an image, from the templates in firmware/boards.

#include <string>
#include <vector>

#include "hil/bitstream/image.hpp"

namespace hilt {

/// A parameter of hilt_harness, with its value as Verilog.
struct HarnessParameter {
    std::string name;
    std::string value;
};

/// The harness, the design, the top level and the constraints, for a plan that is complete but for its files.
std::vector<SourceFile> image_files(const ImagePlan& plan, const DesignModule& design,
                                    const std::vector<HarnessParameter>& parameters);

/// The scripts of the board's toolchain, and what they read besides the plan's files.
std::vector<SourceFile> flow_files(const ImagePlan& plan);

/// The names of the files that a tool is given. Headers are included by those.
std::vector<std::string> verilog_names(const ImagePlan& plan);

}  // namespace hilt
