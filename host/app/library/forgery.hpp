#pragma once

// A relation says something of a design only if other outputs would have violated it. Its code cannot be read, so it is
// called with outputs that are made up.

#include <span>

#include <hilt/v1/relations.hpp>

namespace hilt::v1 {

/// Whether `holds` is false for the tests of some case, with other outputs. A true answer is certain, and a false one
/// may have missed a rare value. There must be a case.
bool can_be_violated(const Relation& relation, std::span<const Violation> cases);

}  // namespace hilt::v1
