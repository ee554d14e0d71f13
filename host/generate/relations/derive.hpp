#pragma once

#include "host/generate/relations/evaluate.hpp"
#include "host/generate/relations/subject.hpp"

namespace hilt::relations {

/// Finds a sample for one variable of a case, from `start`, that makes its stage's conditions true. The frame holds
/// the earlier variables and their responses, and gets this one too. With `must_differ`, a sample that equals its
/// source is only the last resort.
std::optional<Sample> derive(const Relation& relation, const Stage& stage, std::size_t variable, const Subject& subject,
                             const Sample& start, bool must_differ, Frame& frame, Random& random);

}  // namespace hilt::relations
