#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hilt::emulator {

/// What is to go wrong on the vector link, and in the design.
struct Faults {
    double corrupt = 0;  ///< The chance for each byte.
    double drop = 0;
    std::optional<std::uint64_t> unplug;  ///< How many bytes cross first, in both directions together.
    std::optional<std::uint64_t> stall;
    std::vector<std::uint64_t> flipped_steps;  ///< Sorted, without duplicates.
};

/// Reads faults such as `corrupt:0.001`. Throws an input error.
Faults parse_faults(const std::vector<std::string>& texts);

}  // namespace hilt::emulator
