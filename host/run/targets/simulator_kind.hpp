#pragma once

#include <cstdint>

namespace hilt {

/// What runs a design in simulation.
enum class SimulatorKind : std::uint8_t { verilator, systemc };

}  // namespace hilt
