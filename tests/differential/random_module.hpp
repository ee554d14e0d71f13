#pragma once

#include <cstdint>

#include "tests/differential/tree.hpp"

namespace hilt::testing {

/// The same seed gives the same module everywhere. It has no race, no latch and no combinational loop.
Module random_module(std::uint64_t seed);

}  // namespace hilt::testing
