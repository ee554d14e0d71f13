#pragma once

#include "host/model/design/design.hpp"
#include "host/model/vectors/model_clocks.hpp"

namespace hilt {

/// What the netlist shows of the steps without an active edge. It goes by structure, so it may list an input that in
/// truth does nothing there, and never leaves out one that does. The design must outlive the result.
BetweenEdges between_edges(const Design& design);

}  // namespace hilt
