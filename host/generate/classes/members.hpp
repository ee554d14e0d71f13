#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/generate/classes/input_space.hpp"
#include "host/generate/classes/options.hpp"

namespace hilt {

struct InputClass {
    Truth truth;
    std::vector<Bits> members;  ///< The representative first. No two are equal.
};

/// Chooses the vectors that stand for each class. The representative does not depend on the seed. Adds a warning for
/// each of the user's representatives that no class took.
std::vector<InputClass> choose_members(const InputSpace& space, const std::vector<Truth>& classes,
                                       const ClassOptions& options, std::uint64_t seed, const Deadline& deadline,
                                       std::vector<Diagnostic>& warnings);

}  // namespace hilt
