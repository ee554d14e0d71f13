#pragma once

// Which of a report's tests earn coverage, and what the others do to its proofs and reasons.

#include <functional>

#include "host/evidence/report/report.hpp"
#include "host/model/coverage/pairs.hpp"

namespace hilt {

/// Forms pairs from those of the report's evaluations whose tests are `wanted`.
Pairs count(const Report& report, const std::function<bool(const TestResult&)>& wanted);
/// The same for the tests that earn coverage.
Pairs count_passing(const Report& report);

/// Takes back each proof under an inferred reset that an evaluation of a test which opens otherwise goes against.
void withdraw_proofs(const Report& report, Findings& findings);
/// Does that, and gives its reason to each hole that only failed tests cover. Throws a tool error if a test goes
/// against any other proof.
void blame_failures(const Report& report, Findings& findings);

}  // namespace hilt
