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

/// Steps with the same inputs.
struct Stretch {
    const std::uint64_t* inputs;
    std::uint64_t steps;
};

/// A test, or the next part of one.
struct Request {
    bool from_power_up;
    const Stretch* stretches;
    std::size_t count;
    std::uint64_t* outputs;    ///< Receives each step's outputs, in 64-bit words.
    const Listener* listener;  ///< Without one the probes stay disarmed.
    std::uint64_t* step;       ///< Incremented after each step.
};

/// The functions throw std::runtime_error if the simulator gives up. After that a design can only be destroyed.
struct Simulation {
    void* (*create)();
    void (*destroy)(void* design);
    void (*run)(void* design, const Request& request);
};

}  // namespace hilt::abi

#endif
