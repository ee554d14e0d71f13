#pragma once

// Reads report.json as a user's script would, with none of the code that wrote it.

#include <string>
#include <vector>

#include "host/check/assess/cases.hpp"

namespace hilt::assess {

/// A line for each answer of the case that the report does not give. A report that cannot be read gives none of them.
std::vector<std::string> differences(const Case& known, const fs::path& report_file);

/// Calls the instance's first condition covered, with the evaluations that took its decision's two branches as the
/// pair, and adjusts the totals to suit. Throws if the report has no such unknown condition.
void forge_status(const fs::path& report_file, const std::string& instance);

}  // namespace hilt::assess
