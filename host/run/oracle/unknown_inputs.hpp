#pragma once

// A model has two states, so it cannot be given an unknown input. It is asked about several tests instead, each with
// other values in place of the unknown bits.

#include "host/model/vectors/oracle.hpp"

namespace hilt {

/// The number of first steps that have at most six unknown input bits among them, which get every choice of values.
/// Later bits get a sample.
std::uint64_t decided_steps(const Test& test);

/// What the model expects of a test, whatever its unknown inputs are. It leaves a bit unchecked if its answers differ,
/// unless the design has one value there: it then expects the other. `simulated` is the design's response in its known
/// bits. Past the steps that decided_steps() counts, it expects a bit only to show that the design is wrong there.
MaskedTrace expect_for_any_inputs(Oracle& model, const Test& test, const MaskedTrace& simulated);

}  // namespace hilt
