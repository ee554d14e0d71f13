#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <random>

#include "sim/virtual_board/faults.hpp"
#include "sim/virtual_board/model/statistics.hpp"

namespace hilt::emulator {

enum class Direction : std::uint8_t { to_board, to_host };

/// Strikes the bytes of a link. Each direction has its own random numbers, so that a seed picks the same bytes of each
/// stream however the two interleave.
class FaultInjector {
public:
    FaultInjector(Faults faults, std::uint64_t seed);

    /// What arrives when `byte` is sent, if anything does.
    std::optional<std::uint8_t> pass(Direction direction, std::uint8_t byte);
    /// Whether an unplug or a stall has struck, after which no byte crosses.
    [[nodiscard]] bool dead() const { return counts_.unplugged || counts_.stalled; }
    [[nodiscard]] const WireCounts& counts() const { return counts_; }

private:
    Faults faults_;
    std::array<std::mt19937_64, 2> random_;
    WireCounts counts_;
};

}  // namespace hilt::emulator
