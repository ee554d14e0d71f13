#pragma once

// A cache entry holds a digest of its own name and files. A crash, a cleaner or a bad disk cannot change it unnoticed.

#include "hil/core/files.hpp"

namespace hilt {

/// Records what `folder` holds, as the cache entry that is to have the name `entry`.
void seal_entry(const fs::path& folder, const fs::path& entry);

/// Whether the entry exists and holds exactly what was sealed. This reads all of it.
bool is_intact(const fs::path& entry);

}  // namespace hilt
