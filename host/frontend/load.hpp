#pragma once

// From a user's sources to a Design.

#include "hil/core/deadline.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// Throws an input error, with its place, for sources that hilt cannot test.
Design load_design(const DesignOptions& options);

/// Whether ABC proved, before the deadline, that the probes change nothing. Throws a tool error if it refuted that.
bool prove_instrumentation(const Design& design, const Deadline& deadline);

}  // namespace hilt
