#pragma once

#include <span>

#include "host/evidence/report/report.hpp"
#include "host/evidence/review/requirement_file.hpp"

namespace hilt {

/// Adds the trace, and the coverage by requirements-based tests, if there is a list or any test has a requirement. With
/// a list, an id that it lacks makes no test requirements-based.
void trace_requirements(Report& report, std::span<const ListedRequirement> listed);

}  // namespace hilt
