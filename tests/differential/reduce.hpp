#pragma once

#include <functional>
#include <vector>

#include "tests/differential/tree.hpp"

namespace hilt::testing {

/// Says for each of many modules, at about the cost of one, whether it still shows the fault.
using StillFails = std::function<std::vector<bool>(const std::vector<Subject>&)>;

/// A smaller module that still fails. It drops statements, and puts parts and constants in place of wholes.
Module reduce(Module module, const StillFails& still_fails);

}  // namespace hilt::testing
