#pragma once

#include <span>

#include "host/app/merge/stored_run.hpp"

namespace hilt {

/// Gives a merged report, which has its tests, the outputs that any run checked, the assertions that any did not run,
/// and what time cut short in any.
void unite_gaps(std::span<const StoredRun> runs, Report& report);

/// Whether the bundle's waivers were applied before waivers had stamps.
bool has_early_waivers(const Bundle& bundle);

}  // namespace hilt
