#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/prove/any_step.hpp"

namespace hilt {

enum class Extent : std::uint8_t {
    everything,
    control,  ///< A step may give any value to a wide register that candidates read only through gates.
};

/// The largest set of `candidates` that holds at power-up and that a step keeps true. The merges, and the `facts`,
/// which are over latches, must hold in every reachable state. Nothing if the budget ends first.
std::optional<std::vector<Clause>> inductive_part(const Aig& aig, const Merges& merges, std::span<const Clause> facts,
                                                  std::vector<Clause> candidates, Budget& budget,
                                                  Extent extent = Extent::everything);

}  // namespace hilt
