#pragma once

// The folder that keeps what hilt found in boards' flash. hilt never changes or removes a copy in it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt {

/// `flash` in $HILT_DATA, else in `hilt` in $XDG_DATA_HOME or in ~/.local/share.
fs::path saved_flash_folder();

/// The raw bytes of a flash, from its start.
struct FlashCopy {
    fs::path file;
    std::string bytes;
};

/// What names these bytes, in a file's name and in a flash: 16 hex digits of their hash.
std::string flash_id(std::string_view bytes);

/// The copy with this id, unless it is missing or damaged.
std::optional<FlashCopy> find_flash_copy(std::string_view id);

/// Returns a file with these bytes once the disk has it. A new one's name begins with `label`. Throws a tool error.
fs::path save_flash_copy(std::string_view label, std::string_view bytes);

/// The copies whose labels begin so, in the order of their names.
std::vector<fs::path> list_flash_copies(std::string_view label);

/// A write to a flash, noted before it starts, so that what it leaves there can be told from the user's own.
struct FlashWrite {
    std::string copy;  ///< The id of what the user had there.
    std::string port;
    std::string serial;
    std::string before;  ///< What the flash held. Empty if the write is over, and `after` was read back.
    std::string after;   ///< What is written.
};

/// Returns once the disk has it. Throws a tool error.
void note_flash_write(const FlashWrite& write);
void forget_flash_write(const FlashWrite& write);
/// Those that were noted and not forgotten.
std::vector<FlashWrite> noted_flash_writes();

}  // namespace hilt
