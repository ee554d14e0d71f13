#pragma once

#include <cstddef>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hil/core/files.hpp"

namespace hilt {

/// What read_text() makes of a file with these bytes. Nothing if they are not text.
std::optional<std::string> as_text(const std::string& bytes);

/// Turns the bytes of a text file into UTF-8 with `\n` line ends, a piece at a time. A mark at the start names the
/// encoding. Without one the text is UTF-8, or Windows-1252 from the first piece that cannot be that.
class TextDecoder {
public:
    /// Appends to `text` what these further bytes complete. False if they are not text. A first piece that is not the
    /// last has at least four bytes.
    bool append(std::string_view bytes, bool is_last, std::string& text);

private:
    bool convert(std::string_view bytes, bool is_last, std::string& text);

    std::string_view encoding_;  ///< Empty until the first piece.
    std::string unfinished_;     ///< The start of a character that the next piece ends.
    bool follows_return_ = false;
};

/// Gives the text of read_text() in pieces, from a file or a pipe of any size.
class TextReader {
public:
    /// Throws an input error if the file cannot be opened. It is read `piece` bytes at a time, and at least four.
    explicit TextReader(fs::path path, std::size_t piece = std::size_t{1} << 18U);

    /// Appends the next piece to `text`. It has whole characters, and may end within a line. False if the file has
    /// ended, and nothing was appended. Throws as read_text() does.
    bool read(std::string& text);

private:
    fs::path path_;
    std::ifstream file_;
    std::string bytes_;
    TextDecoder decoder_;
};

/// ASCII text in the place of a part of what as_text() gave. Each end of the part is at an ASCII character or the end.
struct TextEdit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

/// The bytes of a text file with these edits, which are in order, in its own encoding and with its own line ends.
std::string with_edits(const std::string& bytes, std::span<const TextEdit> edits);

}  // namespace hilt
