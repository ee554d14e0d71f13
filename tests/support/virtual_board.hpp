#pragma once

#include <string>
#include <vector>

namespace hilt::testing {

/// Runs the current test case again, in a process that has a virtual iCEBreaker on its USB, and requires that it
/// passes. Returns true once it has, and false in that process, where the test case is to go on.
[[nodiscard]] bool passed_on_virtual_board(const std::vector<std::string>& faults = {});

}  // namespace hilt::testing
