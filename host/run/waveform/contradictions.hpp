#pragma once

#include "host/frontend/testbench/shape.hpp"
#include "host/run/waveform/vcd_reader.hpp"

namespace hilt::measure {

/// Throws an input error if a scope, a signal or a parameter in the waveform shows that its design was built in another
/// way. What the design's sources do not name may be a simulator's own, and shows nothing.
void require_shape(Recording recording, const bench::Shape& shape);

}  // namespace hilt::measure
