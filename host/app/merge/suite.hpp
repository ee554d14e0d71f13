#pragma once

// The tests of several runs as one suite. Only .cpp files include this.

#include <span>

#include "host/app/merge/stored_run.hpp"

namespace hilt {

/// Fills in the report's tests, results, failures, evaluations, warnings and classes. Tests with the same name and rows
/// become one, which has failed if it did in any run. Of others with one name, the later ones become `NAME~2` and so
/// on.
void merge_tests(std::span<const StoredRun> runs, const Design& design, Report& report);

}  // namespace hilt
