#pragma once

// Text for a terminal.

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "host/model/text/utf8.hpp"

namespace hilt {

/// Whether the stream is a terminal that understands escape sequences.
bool is_terminal(std::FILE* stream);

/// Whether the stream is such a terminal, and NO_COLOR does not forbid colour.
bool wants_colour(std::FILE* stream);

/// `text` on one line: tabs and line ends become spaces; other control characters, and bytes that are not UTF-8, `?`.
std::string printable(std::string_view text);

/// The same, but with tabs and line ends kept.
std::string printable_lines(std::string_view text);

/// `text`, or its start and `...`, in at most `width` characters.
std::string clipped(std::string_view text, std::size_t width);

/// "1 test" or "2 tests". `plural` is needed where an `s` does not make it.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

}  // namespace hilt
