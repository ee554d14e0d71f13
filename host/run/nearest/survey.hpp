#pragma once

// Simulates a report's tests once more, since a target keeps only the evaluations that add coverage, and no registers.

#include "host/run/nearest/activity.hpp"
#include "host/run/nearest/needs.hpp"

namespace hilt::nearest {

/// Offers `needs` the evaluations of its open points in the steps, past the opening, that can earn coverage. It stops
/// after a fixed amount of work, so of a long suite it sees only the first part.
Activity survey(const Report& report, Needs& needs);

}  // namespace hilt::nearest
