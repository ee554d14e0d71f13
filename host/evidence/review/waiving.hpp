#pragma once

#include <cstdint>
#include <span>

#include "host/evidence/review/waiver_file.hpp"

namespace hilt {

/// What a waiver with no stamp does. It never helps to meet `--fail-under`.
enum class Unstamped : std::uint8_t {
    shown,       ///< It waives nothing.
    as_recorded  ///< It waives what it did in the merged results, which are from before stamps.
};

/// Makes unknown holes `waived`, and adds its justification to a proved one. A stale waiver is reported, and waives
/// nothing at all.
void apply_waivers(Report& report, std::span<const Waiver> waivers, Unstamped unstamped);

/// An entry for each decision and case arm that has unknown holes, with its stamp.
std::vector<Waiver> draft_waivers(const Report& report);

}  // namespace hilt
