#pragma once

#include "hil/bitstream/board.hpp"
#include "hil/core/files.hpp"

namespace hilt {

/// Loads a bitstream into the board at `address` with openFPGALoader. Throws a tool error with its output.
void program_board(const Board& board, const UsbAddress& address, const fs::path& bitstream);

/// Brings the FPGA back to power-up without writing its flash. A board that `programs_sram` is loaded again.
void restart_board(const Board& board, const UsbAddress& address, const fs::path& bitstream);

}  // namespace hilt
