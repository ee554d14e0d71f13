#pragma once

// What to do about a file that cannot be read, or a disk that takes no more.

#include <fstream>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {

/// The input error for a read that failed, with the cause that errno holds.
Error read_error(const fs::path& path);

/// The input error for a file whose bytes are not text.
Error not_text_error(const fs::path& path);

/// A file's bytes as a stream. Throws an input error that names it if it is a folder, or cannot be opened.
std::ifstream open_to_read(const fs::path& path);

/// The tool error for a write that failed. `cause` is a value of errno.
Error write_error(const fs::path& path, int cause);

/// Makes a folder and those above it, or throws write_error().
void make_folders(const fs::path& folder);

/// Throws write_error() if the disk or the quota has no room for one more small file in the folder.
void require_room(const fs::path& folder);

}  // namespace hilt
