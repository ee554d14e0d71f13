#pragma once

// What the report says of relations.

#include "host/evidence/report/section.hpp"
#include "host/generate/relations/trial.hpp"

namespace hilt::relations {

/// The tests of each shrunk violation, and of some other cases, so that coverage tells what the cases reached.
std::vector<Test> tests_to_keep(std::span<const Outcome> outcomes, const Subject& subject);

/// With `ended_early`, nothing is said to hold.
Section relations_section(std::span<const Outcome> outcomes, const Subject& subject, const Runner& runner,
                          bool ended_early);

}  // namespace hilt::relations
