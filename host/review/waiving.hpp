#pragma once

#include <span>

#include "host/review/waiver_file.hpp"

namespace hilt::review {

/// Makes unknown holes `waived`, and adds its justification to a proved one. A stale waiver is reported, and waives
/// nothing at all.
void apply_waivers(Report& report, std::span<const Waiver> waivers);

/// An entry for each decision and case arm that has unknown holes.
std::vector<Waiver> draft_waivers(const Report& report);

}  // namespace hilt::review
