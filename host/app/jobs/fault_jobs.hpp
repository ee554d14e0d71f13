#pragma once

// The jobs that put faults into a design, to see what tests would notice. They throw Error.

#include "host/app/jobs/jobs.hpp"

namespace hilt {

/// Runs the tests in `vectors`, or with an empty path generates some, and scores them against every mutant. With
/// `kill`, the report also brings a file of tests for the survivors.
Report run_mutation(const SessionOptions& options, const fs::path& vectors, bool kill, const SearchLimits& limits);

/// Runs the tests in `vectors`, or the one named `only`, and tells what each has used of the design.
Report run_influence(const SessionOptions& options, const fs::path& vectors, const std::string& only,
                     const SearchLimits& limits);

}  // namespace hilt
