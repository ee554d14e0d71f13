#pragma once

// What kinds of checks add to their runs, united. Only .cpp files include this.

#include <span>

#include "host/app/merge/stored_run.hpp"

namespace hilt {

/// Adds a section for each kind of check in the runs, and one on the runs themselves.
void merge_sections(std::span<const StoredRun> runs, Report& report);

/// What the merged report keeps of the run.
MergedRun merged_run(const StoredRun& run);

}  // namespace hilt
