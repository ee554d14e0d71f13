#pragma once

// Certificates that a condition's flips reach no output. The search proved that of a graph with signals that
// certificates have no names for, so each is proved anew here, of the twins.

#include <string>
#include <vector>

#include "host/engine/search/search.hpp"
#include "host/generate/certificates/claims.hpp"

namespace hilt::certificates {

/// Adds entries for the claims, which are about outputs, and returns those for which it found none by the deadline.
/// `faulty` takes faults in its decisions.
std::vector<const Claim*> certify_flips(const Design& faulty, const std::vector<const Claim*>& claims,
                                        std::vector<std::string>& entries, const SearchSettings& settings);

}  // namespace hilt::certificates
