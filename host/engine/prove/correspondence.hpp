#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/engine/prove/any_step.hpp"
#include "host/engine/prove/samples.hpp"

namespace hilt {

/// Adds to `known` those of the sampled latches that induction proves constant, equal or opposite. Nothing if the
/// budget ends first. `apart` then has a number for each latch, the same for those that may yet be merged, from which
/// another call goes on. It starts empty.
std::optional<Merges> equal_latches(const Aig& aig, const Merges& known, const Samples& samples,
                                    std::vector<std::uint32_t>& apart, Budget& budget);

}  // namespace hilt
