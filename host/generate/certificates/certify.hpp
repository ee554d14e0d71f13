#pragma once

#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// Fills `report.certificates` with what lets a checker repeat each proof that the report claims, and warns of any
/// that it could not make in time. `design` was loaded with `options`.
void certify(const Design& design, const DesignOptions& options, Report& report, const Deadline& deadline);

}  // namespace hilt
