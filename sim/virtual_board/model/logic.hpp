#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "hil/link/byte_link.hpp"
#include "sim/virtual_board/model/gateware_abi.hpp"

namespace hilt::emulator {

/// A configured FPGA, as its pins show it.
class Logic {
public:
    Logic() = default;
    Logic(const Logic&) = delete;
    Logic& operator=(const Logic&) = delete;
    virtual ~Logic() = default;

    /// Its fastest clock.
    [[nodiscard]] virtual double clock_hz() const = 0;
    /// Runs a cycle for each byte, which holds the level of RX and is replaced with the flags of gateware_abi.hpp.
    virtual void run(std::span<std::uint8_t> cycles) = 0;
};

/// Where a new configuration takes up the count of the design's steps, and which of them are to go wrong.
struct StepPlan {
    std::uint64_t first = 0;
    std::vector<std::uint64_t> flipped;  ///< Sorted.
};

/// Turns programmed bytes into logic at power-up, or into null if it does not know them. It may take long, or throw.
using LogicLoader = std::function<std::unique_ptr<Logic>(const Bytes& bitstream, const StepPlan&, const Deadline&)>;

}  // namespace hilt::emulator
