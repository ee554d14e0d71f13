#pragma once

#include <vector>

#include "host/generate/reach/attempt.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// What the attempt makes of each of the objectives.
std::vector<Retried> prove_objectives(const Design& design, const Objectives& objectives, Criterion criterion,
                                      const ProofAttempt& attempt);

}  // namespace hilt
