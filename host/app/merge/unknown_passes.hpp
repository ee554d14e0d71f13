#pragma once

// A run whose vector file has no origins left out each expected value that met an unknown output. Such a value fails.

#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// Fails each test of a stored run that, after its opening, expects a value of an output that can differ.
void fail_unknown_passes(const Design& design, Report& run);

}  // namespace hilt
