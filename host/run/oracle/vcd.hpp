#pragma once

#include <string>

#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// A test as a waveform. Step N lasts from 10 N to 10 N + 10 ns, with the active clock edge in its middle; outputs
/// are drawn as they were sampled before that edge. The scope `design` has the ports, `expected` has the expected
/// outputs with `x` for unchecked bits, and `hilt` has `step` and `mismatch`. Both traces have the test's length.
/// The outputs show `x` in the bits of `unknown`, which is like `actual` or has no steps.
std::string to_vcd(const Interface& interface, const Test& test, const Trace& actual, const MaskedTrace& expected,
                   const Trace& unknown = Trace());

}  // namespace hilt
