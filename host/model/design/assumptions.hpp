#pragma once

#include "host/model/design/design.hpp"

namespace hilt {

/// Fills in `design.assumptions` from its predicates, and adds them to its premises. Throws an input error if they
/// contradict each other, or end every test at some depth.
void settle_assumptions(Design& design);

}  // namespace hilt
