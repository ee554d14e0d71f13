#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/virtual_board/model/usb_device.hpp"

namespace hilt::emulator {

/// What sets one of FTDI's high-speed chips apart from the other.
struct FtdiPart {
    std::uint16_t product = 0;
    std::uint8_t major_release = 0;
    std::uint8_t channels = 0;
    std::size_t buffer_size = 0;  ///< Of each channel, in each direction.
};

inline constexpr FtdiPart ft2232h{0x6010, 7, 2, 4096};
inline constexpr FtdiPart ft232h{0x6014, 9, 1, 1024};

/// The text must be ASCII.
Bytes string_descriptor(std::string_view text);

/// The chip at high speed, with the virtual board's product string. The board's own `name` is its manufacturer.
Identity ftdi_identity(FtdiPart part, std::string serial, std::string name);

/// The reply to a request that every USB device knows, or nothing for a stall.
std::optional<Bytes> standard_reply(const Identity& identity, const Setup& setup);

}  // namespace hilt::emulator
