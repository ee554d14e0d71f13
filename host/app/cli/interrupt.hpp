#pragma once

#include "host/app/jobs/jobs.hpp"

namespace hilt::cli {

/// While work heeds these limits, the first SIGINT or SIGTERM raises their flag. A second, or one at any other time,
/// ends the program at once. `action` is what the user is told of the first, and must be a literal.
SearchLimits with_interrupt(SearchLimits limits, const char* action);

}  // namespace hilt::cli
