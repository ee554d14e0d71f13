#pragma once

// A bundle whose vector file has no column `origin` still tells who gave the expected values: in its report.

#include "hil/core/files.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {

/// The origins of a vector file's tests, if it is the suite of such a bundle or a copy beside it. Otherwise empty.
ImpliedOrigins origins_from_bundle(const fs::path& file);

}  // namespace hilt
