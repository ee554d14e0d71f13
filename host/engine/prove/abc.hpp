#pragma once

// The questions that hilt puts to ABC. Each runs it once, and throws a tool error if it fails.

#include "hil/core/deadline.hpp"
#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"

namespace hilt {

/// The same circuit in fewer gates, with the same inputs, latches and outputs. As it is, if the deadline comes first.
Circuit simplified(Circuit circuit, const Deadline& deadline);

/// Can any output of a miter ever be true?
Answer miter_differs(const Circuit& miter, const Deadline& deadline);

}  // namespace hilt
