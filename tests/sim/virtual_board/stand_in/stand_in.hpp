#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "hil/core/process.hpp"
#include "sim/virtual_board/model/virtual_board.hpp"
#include "sim/virtual_board/umockdev/testbed.hpp"

namespace hilt::testing {

/// In place of gateware: a UART at 12 Mbaud that answers each byte with its complement.
std::unique_ptr<emulator::Logic> complementing_logic();

/// A board that is already configured with that logic.
std::shared_ptr<emulator::VirtualBoard> complementing_board(const std::vector<std::string>& faults = {},
                                                            const std::string& serial = "VIRTUAL1");

/// Bytes with no pattern, the same on every call.
Bytes noise(std::size_t count);

/// A command that sees the testbed's bus, and not the machine's.
Command on_testbed(const emulator::Testbed& testbed, std::vector<std::string> arguments);

}  // namespace hilt::testing
