#pragma once

// An expectation says something of a design only if other outputs would have made it false.

#include "host/engine/graph/random.hpp"
#include "host/generate/relations/trial.hpp"

namespace hilt::relations {

/// Whether one of so many tries found responses to the case's stimuli that violate the relation. `response` is
/// their class. A true answer is certain, and a false one may have missed a rare value.
bool can_be_violated(const Relation& relation, const Class& response, const Case& one, std::size_t tries,
                     Random& random);

}  // namespace hilt::relations
