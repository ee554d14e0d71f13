#pragma once

// What kinds of checks add to their runs, united. Only .cpp files include this.

#include <span>

#include "host/app/merge/stored_run.hpp"

namespace hilt::merge {

/// Adds a section for each kind of check in the runs, and one on the runs themselves.
void merge_sections(std::span<const StoredRun> runs, Report& report);

/// The run's entry in the merged report.json.
std::string describe(const StoredRun& run);

}  // namespace hilt::merge
