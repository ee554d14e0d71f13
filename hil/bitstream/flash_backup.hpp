#pragma once

// Every write to a board's flash goes through here, and none starts before the disk has all that it would erase.

#include <functional>
#include <string_view>

#include "hil/bitstream/board.hpp"
#include "hil/core/files.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {

/// Tells the user something that must not go unsaid.
using Announce = std::function<void(std::string_view)>;

/// As program_board(), but first saves what is the user's in a flash, and announces where. If that fails, it throws
/// and writes nothing.
void save_and_program(const Board& board, const UsbDevice& device, const fs::path& bitstream, const Announce& announce);

struct Restored {
    fs::path file;
    bool was_written = false;  ///< Otherwise the flash held it already.
};

/// Puts back what hilt's image replaced, and reads it back. With a `file` it writes that, after saving what is the
/// user's. Throws an input error if there is nothing to put back, and a tool error if the board fails.
Restored restore_flash(const Board& board, const UsbDevice& device, const fs::path& file, const Announce& announce);

}  // namespace hilt
