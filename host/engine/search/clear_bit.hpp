#pragma once

// A search sets an input in any step where it does no harm. One that should be rare is cleared again in all steps at
// once, and failing that in each half of them.

#include <cstddef>
#include <span>

#include "hil/core/deadline.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// A sequence that still reaches those of `goals` which this one does. Unless the deadline passes, each step in which
/// it has the input `bit` set needs that.
Sequence clear_bit(const Aig& aig, Sequence sequence, std::span<const Lit> goals, std::size_t bit,
                   const Deadline& deadline);

}  // namespace hilt
