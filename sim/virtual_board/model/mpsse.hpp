#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/virtual_board/model/channel.hpp"
#include "sim/virtual_board/model/config_port.hpp"

namespace hilt::emulator {

/// FTDI's serial engine, as far as SPI needs it. It has no clock rate, and does not tell clock edges apart.
class Mpsse {
public:
    /// Carries out the channel's commands until it must wait. Says whether it got anywhere.
    bool run(Channel& channel, ConfigPort& port);

private:
    bool step(Channel& channel, ConfigPort& port);
    bool execute(Channel& channel, ConfigPort& port);
    bool shift(Channel& channel, ConfigPort& port);

    Bytes command_;                ///< The opcode, and the operands that have come so far.
    std::size_t shifts_left_ = 0;  ///< Bytes that the command has yet to move.
    bool loopback_ = false;
    std::uint8_t high_pins_ = 0xff;
};

}  // namespace hilt::emulator
