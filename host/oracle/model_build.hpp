#pragma once

#include "hil/core/files.hpp"
#include "hil/core/interface.hpp"

namespace hilt {

/// The program, in the cache, that runs the model in `file`. Throws as `load_model` does.
fs::path build_model(const fs::path& file, const Interface& interface);

}  // namespace hilt
