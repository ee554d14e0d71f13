#pragma once

#include <string>
#include <vector>

namespace hilt::testing {

/// What `--board` takes for the board that a new design costs least on: it has a UART, and the smallest FPGA.
std::string small_board();

/// Runs the current test case again for each board, in a process that has it on its USB as a virtual board, and
/// requires that it passes. Returns true once it has, and false in such a process, where the test case is to go on.
[[nodiscard]] bool passed_on_virtual_board(const std::vector<std::string>& faults = {},
                                           const std::vector<std::string>& boards = {small_board()});

/// In such a process, what `--board` takes for its board.
std::string virtual_board_name();

/// A board for each kind of link: a UART, an FX2 and an FT232H's FIFO.
std::vector<std::string> every_link();

}  // namespace hilt::testing
