#pragma once

// What to do about a disk that takes no more.

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {

/// The tool error for a write that failed. `cause` is a value of errno.
Error write_error(const fs::path& path, int cause);

/// Makes a folder and those above it, or throws write_error().
void make_folders(const fs::path& folder);

/// Throws write_error() if the disk or the quota has no room for one more small file in the folder.
void require_room(const fs::path& folder);

}  // namespace hilt
