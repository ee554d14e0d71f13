#pragma once

// One bit for each of 512 lanes, and the two loops over them in which the time goes. Each is compiled for several kinds
// of processor, and the program chooses when it starts.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "host/engine/simulate/lane_program.hpp"

namespace hilt {

struct alignas(64) Wide {
    static constexpr std::size_t lanes = 512;

    std::array<std::uint64_t, lanes / 64> words{};

    [[nodiscard]] bool operator[](std::size_t lane) const { return ((words[lane / 64] >> (lane % 64)) & 1U) != 0; }
};

void execute(std::span<const LaneProgram::Mux> muxes, Wide* slots);

/// Turns 64 signals into the 64-bit word of each lane, which is `rows[lane % 64].words[lane / 64]`, and back.
void transpose(std::array<Wide, 64>& rows);

}  // namespace hilt
