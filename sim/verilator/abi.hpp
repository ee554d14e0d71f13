#ifndef HILT_SIM_VERILATOR_ABI_HPP
#define HILT_SIM_VERILATOR_ABI_HPP

// What a Verilated design's library exports. This header is compiled into both hilt and that library.

#include <cstddef>
#include <cstdint>

namespace hilt::abi {

/// Receives what the probes report. A probe with over 63 conditions sends its lower words first.
struct Listener {
    void* self;
    void (*word)(void* self, std::uint64_t word);
    void (*probe)(void* self, std::uint64_t key, std::uint64_t last_word);
};

/// The functions throw std::runtime_error if Verilator's runtime gives up.
struct Simulation {
    /// A design at power-up.
    void* (*create)();
    void (*destroy)(void* design);
    /// Runs `steps` steps with the same inputs, and writes each step's outputs, in 64-bit words. Without a listener
    /// the probes stay disarmed.
    void (*run)(void* design, const std::uint64_t* inputs, std::uint64_t steps, std::uint64_t* outputs,
                const Listener* listener);
};

}  // namespace hilt::abi

#endif
