#pragma once

#include <span>
#include <vector>

#include "host/engine/prove/abc.hpp"

namespace hilt {

/// The largest set of `candidates` that holds at power-up and that a step keeps true.
/// `given` must be true in every reachable step. None if the solver gives up.
std::vector<Clause> inductive_part(const Aig& aig, std::vector<Clause> candidates, Lit given, const Deadline& deadline);

}  // namespace hilt
