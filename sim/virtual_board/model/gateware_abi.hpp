#ifndef HILT_SIM_VIRTUAL_BOARD_MODEL_GATEWARE_ABI_HPP
#define HILT_SIM_VIRTUAL_BOARD_MODEL_GATEWARE_ABI_HPP

// What the library of a Verilated board exports. This header is compiled into both the emulator and that library.

#include <cstddef>
#include <cstdint>

namespace hilt::emulator::abi {

// What the FPGA did in one cycle of its fastest clock.
inline constexpr std::uint8_t tx_high = 1;
inline constexpr std::uint8_t busy = 2;
inline constexpr std::uint8_t stepped = 4;

struct PowerUp {
    double oscillator_hz;
    std::uint64_t first_step;  ///< The number that the design's next rising edge has in the run.
    const std::uint64_t* flipped_steps;
    std::size_t flipped_count;
    /// The frequency at which a PLL locks, or 0 if it does not.
    double (*pll_hz)(double reference_hz, int divr, int divf, int divq);
};

/// The functions throw std::runtime_error if Verilator's runtime gives up.
struct Gateware {
    void* (*create)(const PowerUp* power_up);
    void (*destroy)(void* fpga);
    double (*clock_hz)(void* fpga);
    /// Runs a cycle for each byte, which holds the level of RX and is replaced with the flags above.
    void (*run)(void* fpga, std::uint8_t* cycles, std::size_t count);
};

}  // namespace hilt::emulator::abi

#endif
