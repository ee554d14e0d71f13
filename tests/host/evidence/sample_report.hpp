#pragma once

#include "host/evidence/report/report.hpp"

namespace hilt::testing {

/// A passing run of `if (a && FAST || c)` and one case arm. `a` is unknown, `FAST` unreachable and the rest covered.
Report sample_report();

/// Adds a failure of the test `name`, shrunk to one step, with a waveform.
void add_failure(Report& report, const std::string& name);

}  // namespace hilt::testing
