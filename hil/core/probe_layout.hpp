#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/target.hpp"

namespace hilt {

/// Where a probe's signals are among the bits that an FPGA returns beside its outputs. Equal signals share a bit, and
/// constants have none: a signal is `always_false`, `always_true`, or `first_bit` plus the number of its bit.
struct ProbeWires {
    static constexpr std::uint32_t always_false = 0;
    static constexpr std::uint32_t always_true = 1;
    static constexpr std::uint32_t first_bit = 2;

    PointId point = 0;
    std::uint32_t enable = always_false;
    std::uint32_t outcome = always_false;
    std::vector<std::uint32_t> conditions;
};

using ProbeLayout = std::vector<ProbeWires>;

}  // namespace hilt
