#pragma once

#include <string>

#include "host/check/checker/evidence.hpp"

namespace hilt::check {

/// The report hides no assertion that was not run, and no output that its tests leave unchecked.
std::string check_gaps(Evidence& evidence);

}  // namespace hilt::check
