#pragma once

// Where a build lies in the cache, for a caller that would use one but will not wait for it to be made.

#include <string>
#include <string_view>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt {

/// The folder that cached_build() returns for these. It may be absent or damaged, which is_intact() tells.
fs::path cache_entry(std::string_view kind, const std::vector<std::string>& key);

}  // namespace hilt
