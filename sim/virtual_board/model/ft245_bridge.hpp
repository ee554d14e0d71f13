#pragma once

#include <memory>
#include <string>

#include "hil/bitstream/board.hpp"
#include "sim/virtual_board/model/bridge.hpp"

namespace hilt::emulator {

/// An FT232H or, if `usb` has that chip's product id, an FT2232H, with the FPGA on channel A's synchronous FIFO. `port`
/// must outlive it.
std::unique_ptr<Bridge> ft245_bridge(const UsbLink& usb, const std::string& serial, ConfigPort& port,
                                     const std::string& name = "FTDI");

}  // namespace hilt::emulator
