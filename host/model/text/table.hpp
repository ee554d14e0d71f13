#pragma once

// Delimited text as spreadsheets save it. It knows nothing of ports.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hilt::vectors {

/// One cell, without its quotes or the space around it, and where it starts.
struct Cell {
    std::string text;
    std::size_t line = 0;
    std::size_t column = 0;
    bool unclosed = false;  ///< It opens a quote that does not close, and so may have swallowed later rows.
};

using Record = std::vector<Cell>;

/// Splits text into rows of cells, one row at a time.
class TableReader {
public:
    /// `text` has `\n` line ends, and must outlive the reader.
    TableReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

    /// The next row that holds anything but a `#` comment, or a fence or rule of Markdown.
    std::optional<Record> next();

    /// Goes on with the lines that follow those read so far.
    void refill(std::string_view text) { rest_ = text; }
    /// What has not been read yet. It starts a line.
    [[nodiscard]] std::string_view rest() const { return rest_; }
    /// Passes over the next line, which has this size with its end.
    void skip_line(std::size_t size) {
        rest_.remove_prefix(size);
        ++line_;
    }

private:
    Cell next_cell();
    std::string quoted_text(bool& closed);
    std::string_view take(std::size_t size);

    std::string_view rest_;
    char delimiter_;
    std::size_t line_ = 1;
    std::size_t column_ = 1;
};

/// The delimiter that an opening `sep=` line names, else all that are usual.
std::string possible_delimiters(std::string_view text);

/// `text` as a cell of a comma-separated file.
std::string quote_cell(std::string_view text);

/// `text` with an apostrophe in front, if a spreadsheet would take it for a formula.
std::string guard_text(std::string_view text);

/// Undoes guard_text().
std::string_view unguard_text(std::string_view text);

}  // namespace hilt::vectors
