#pragma once

// A rename may reach the disk before the data that it names, so a power cut could leave neither version of a file.

#include <span>

#include "hil/core/files.hpp"

namespace hilt {

/// Waits until the disk has the data of these files and the names in these folders. Throws write_error(). Paths that
/// are gone or cannot be read are skipped, and so are those on a file system that cannot do this.
void sync_to_disk(std::span<const fs::path> paths);

/// The same for one path. An empty one is the current folder.
void sync_to_disk(const fs::path& path);

}  // namespace hilt
