#pragma once

#include <string>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// A hash of the design, the tests, the target and every result. Two runs with one name have nothing to add to each
/// other, so a merge counts them once.
std::string name_of_run(const Report& report);

}  // namespace hilt
