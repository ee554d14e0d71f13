#pragma once

#include "host/design/design.hpp"
#include "host/design/objectives.hpp"

namespace hilt {

/// Fills in `design.assumptions` from its predicates. Throws an input error if they contradict each other, or leave no
/// test of more than a few steps.
void settle_assumptions(Design& design);

/// The design under no assumption, under each one alone, and under all: the order in which to ask what a proof needs.
std::vector<Design> with_fewer_assumptions(const Design& design);

/// A finding that was proved under the design's assumptions, made to say so. They are given as its cause only if it
/// `is_reached_without` them.
Finding resting_on(Finding finding, const Design& design, bool is_reached_without);

}  // namespace hilt
