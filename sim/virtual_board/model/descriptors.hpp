#pragma once

#include <optional>
#include <string>

#include "sim/virtual_board/model/usb_device.hpp"

namespace hilt::emulator {

/// An FT2232H at high speed, with the virtual board's product string.
Identity ft2232h_identity(std::string serial);

/// The reply to a request that every USB device knows, or nothing for a stall.
std::optional<Bytes> standard_reply(const Identity& identity, const Setup& setup);

}  // namespace hilt::emulator
