#pragma once

// A search changes inputs at random, and a person who reads the test cannot tell which changes matter. So each port is
// held at its last value for as long as the test's goals allow.

#include <cstdint>
#include <span>

#include "host/engine/search/editor.hpp"

namespace hilt {

/// Takes changes of the ports out of the drafts, in about `budget` work at most. Each port is a mask of the inputs, and
/// no two overlap. Returns the work.
std::uint64_t steady(const PlaySettings& settings, std::span<TestDraft> drafts, std::span<const Bits> ports,
                     std::uint64_t budget, Random& random);

}  // namespace hilt
