#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "hil/core/target.hpp"

namespace hilt {

struct ProbedPoint {
    PointId id = 0;
    std::size_t conditions = 0;
};

/// What each key that a probe can report stands for. Instances share their text, so a probe that is meant for one also
/// fires in the others, where its key stands for nothing. After its key, a probe reports the outcome in bit 0 and the
/// conditions from bit 1 up.
using ProbeKeys = std::unordered_map<std::uint64_t, std::optional<ProbedPoint>>;

}  // namespace hilt
