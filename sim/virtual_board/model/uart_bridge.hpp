#pragma once

#include <memory>
#include <string>

#include "sim/virtual_board/model/bridge.hpp"

namespace hilt::emulator {

/// An FT2232H with the FPGA's UART on channel B. `port` must outlive it.
std::unique_ptr<Bridge> uart_bridge(const std::string& serial, ConfigPort& port, const std::string& name = "FTDI");

}  // namespace hilt::emulator
