#pragma once

// From a user's sources to a Design.

#include "hil/core/deadline.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// Throws an input error, with its place, for sources that hilt cannot test.
Design load_design(const DesignOptions& options);

/// The design's netlist of steps, in which a bit is also unknown where a simulator of the user's own source may part
/// from it: after an asynchronous load whose value changed, and after a clock's first level that looks like an edge.
Netlist simulated_netlist(const Design& design);

/// Whether ABC proved, before the deadline, that the probes change nothing. Throws a tool error if it refuted that.
bool prove_instrumentation(const Design& design, const Deadline& deadline);

}  // namespace hilt
