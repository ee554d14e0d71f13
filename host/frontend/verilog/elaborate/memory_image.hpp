#pragma once

#include <string>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// The file that a `$readmem` task at `location` means by this name: the one in the current folder, unless there is
/// only one beside the source. It may not exist.
fs::path memory_image_file(const Elaboration& design, slang::SourceLocation location, const fs::path& name);

/// The addresses and values of a memory image, without its comments and layout.
std::string memory_image_words(const fs::path& file);

}  // namespace hilt
