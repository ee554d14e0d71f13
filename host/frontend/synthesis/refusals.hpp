#pragma once

#include <string>

#include "hil/core/error.hpp"
#include "hil/core/source_set.hpp"

namespace hilt {

/// The error for a run of Yosys that failed with this output. Where hilt knows the cause, it names the user's construct
/// and a rewrite.
Error synthesis_error(const SourceSet& sources, const std::string& output);

}  // namespace hilt
