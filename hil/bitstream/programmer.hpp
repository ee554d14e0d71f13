#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "hil/bitstream/board.hpp"
#include "hil/core/files.hpp"

namespace hilt {

/// Loads a bitstream into the board whose link is at `address`: through hilt's firmware, which must be running, if it
/// has an FX2, and otherwise with openFPGALoader. Throws a tool error. It saves nothing: see save_and_program().
void program_board(const Board& board, const UsbAddress& address, const fs::path& bitstream);

/// Brings the FPGA back to power-up without writing its flash. A board that `programs_sram` is loaded again.
void restart_board(const Board& board, const UsbAddress& address, const fs::path& bitstream);

/// The first `size` bytes of the board's flash. The FPGA restarts. Throws a tool error.
std::string read_flash(const Board& board, const UsbAddress& address, std::size_t size);

/// Writes bytes that need not be a bitstream to the start of the flash. Throws a tool error.
void write_flash(const Board& board, const UsbAddress& address, std::string_view bytes);

}  // namespace hilt
