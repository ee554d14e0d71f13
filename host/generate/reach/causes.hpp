#pragma once

// A hole that the hardware can show has no proof. Asking for one under tighter restrictions tells what keeps tests from
// it.

#include <functional>
#include <span>
#include <vector>

#include "host/generate/reach/retry.hpp"

namespace hilt {

/// Searches for tests of those with these indices, in which a plain clock may rest, with at most this effort and until
/// the deadline. Returns those that are still without one.
using SearchWithRests =
    std::function<std::vector<std::size_t>(std::span<const std::size_t>, int most_effort, const Deadline&)>;

/// Gives each hole that is possible its cause, as far as the deadline of `settings` allows. `with_rests` gets the holes
/// that a step with no tick may close.
void find_causes(const Design& design, std::span<const Unmet> unmet, const Retry& retry,
                 const SearchWithRests& with_rests, const SearchSettings& settings);

}  // namespace hilt
