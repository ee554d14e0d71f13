#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace hilt {

/// What read_text() makes of a file with these bytes. Nothing if they are not text.
std::optional<std::string> as_text(const std::string& bytes);

/// ASCII text in the place of a part of what as_text() gave. Each end of the part is at an ASCII character or the end.
struct TextEdit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

/// The bytes of a text file with these edits, which are in order, in its own encoding and with its own line ends.
std::string with_edits(const std::string& bytes, std::span<const TextEdit> edits);

}  // namespace hilt
