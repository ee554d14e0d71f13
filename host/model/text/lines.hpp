#pragma once

// For readers that split each line into cells or fields.

#include <cstddef>
#include <string>
#include <string_view>

#include "hil/core/files.hpp"

namespace hilt {

/// In bytes.
inline constexpr std::size_t longest_line = std::size_t{4} << 20U;

/// Throws an input error at the first line that is past the limit. A cell takes some fifty times its delimiter's
/// memory.
void check_line_lengths(std::string_view text, const std::string& file, std::size_t first_line = 1);

/// read_text(), with that check.
std::string read_lines(const fs::path& path);

/// `text` with an ordinary space for each no-break space.
std::string with_plain_spaces(std::string text);

}  // namespace hilt
