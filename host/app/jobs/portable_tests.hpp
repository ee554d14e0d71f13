#pragma once

// A simulator of the user's own source keeps a stale value where the hardware follows a level, and picks a winner in
// each race. An exported testbench must not fail for that.

#include <optional>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// The report's tests, without the expected bits on which simulators may part from the hardware. Nothing if its design
/// has only plain flip-flops, which leave no such bits.
std::optional<std::vector<Test>> portable_tests(const Report& report);

}  // namespace hilt
