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

/// Where the probe with a key puts what it reports, in the record of a step.
struct Field {
    std::uint64_t key;
    std::uint64_t mask;  ///< Of the field's bits, from bit 0. It is 0 if the probe must go to the listener.
    std::uint32_t word;
    std::uint8_t shift;
    bool is_used;
};

/// Records what the probes report without a call. A probe whose field holds something else goes to the listener.
struct Records {
    const Field* fields;  ///< A hash table: a key's place is its low bits, or the next free one.
    std::uint64_t last_place;
    std::uint64_t* first;  ///< All 0 at the start.
    std::size_t words;     ///< In each.
};

/// Consecutive steps of one test.
struct Stretch {
    const std::uint64_t* inputs;
    std::uint64_t steps;
    bool is_held;  ///< All steps have the same inputs. Otherwise each has its own, end to end.
    bool from_power_up;
};

struct Request {
    const Stretch* stretches;
    std::size_t count;
    std::uint64_t* outputs;    ///< Receives each step's outputs, in 64-bit words.
    const Listener* listener;  ///< Without one the probes stay disarmed.
    const Records* records;    ///< May be null.
    std::uint64_t* step;       ///< Incremented after each step.
};

/// The functions throw std::runtime_error if the simulator gives up. After that a design can only be destroyed.
struct Simulation {
    void* (*create)();
    void (*destroy)(void* design);
    void (*run)(void* design, const Request& request);
    /// Whether `run` may be given a design that another library of the same C++ has created.
    bool takes_over;
};

}  // namespace hilt::abi

#endif
