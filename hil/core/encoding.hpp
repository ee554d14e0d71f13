#pragma once

#include <optional>
#include <string>

namespace hilt {

/// What read_text() makes of a file with these bytes. Nothing if they are not text.
std::optional<std::string> as_text(const std::string& bytes);

}  // namespace hilt
