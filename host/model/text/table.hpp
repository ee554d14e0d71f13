#pragma once

// Delimited text as spreadsheets save it. It knows nothing of ports.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/encoding.hpp"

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
    /// `text` has `\n` line ends, starts at `line` of its file, and must outlive the reader.
    TableReader(std::string_view text, char delimiter, std::size_t line = 1)
        : rest_(text), delimiter_(delimiter), line_(line) {}

    /// The next row that holds anything but a `#` comment, or a fence or rule of Markdown.
    std::optional<Record> next();

    /// Whether the text has ended within quotes.
    [[nodiscard]] bool is_cut() const { return is_cut_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    /// What has not been read yet. It starts a line.
    [[nodiscard]] std::string_view rest() const { return rest_; }
    /// Passes over the next line, which has this size with its end.
    void skip_line(std::size_t size) {
        rest_.remove_prefix(size);
        ++line_;
    }

private:
    Cell next_cell();
    std::string quoted_text();
    std::string_view take(std::size_t size);

    std::string_view rest_;
    char delimiter_;
    std::size_t line_;
    std::size_t column_ = 1;
    bool is_cut_ = false;
};

/// A table in a file of any size, of which only some lines are in memory.
class TableFile {
public:
    /// Reads about `piece` bytes at a time. The delimiter is a comma until another is set.
    explicit TableFile(const fs::path& path, std::size_t piece = std::size_t{1} << 18U)
        : file_(path, piece), name_(path.string()) {}
    TableFile(const TableFile&) = delete;
    TableFile& operator=(const TableFile&) = delete;

    /// As TableReader::next(). Throws an input error if the file is no text, or has too long a line. A quote
    /// that is still open after more text than a line may have counts as unclosed.
    std::optional<Record> next();
    /// Adds to the lines in memory. False if the file has no more.
    bool extend();
    void set_delimiter(char delimiter) { lines_ = {lines_.rest(), delimiter_ = delimiter, lines_.line()}; }

    /// The unread lines that are in memory. Each has its end.
    [[nodiscard]] TableReader& lines() { return lines_; }
    /// How much text, as UTF-8, lies before them.
    [[nodiscard]] std::size_t bytes_read() const { return dropped_ + whole_ - lines_.rest().size(); }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    TextReader file_;
    std::string name_;
    std::string text_;
    std::size_t whole_ = 0;    ///< The size of its whole lines.
    std::size_t dropped_ = 0;  ///< That of the lines which it no longer has.
    char delimiter_ = ',';
    TableReader lines_{{}, delimiter_};
};

/// The delimiter that an opening `sep=` line names, else all that are usual.
std::string possible_delimiters(std::string_view text);

/// `text` as a cell of a comma-separated file.
std::string quote_cell(std::string_view text);

/// `text` with an apostrophe in front, if a spreadsheet would take it for a formula.
std::string guard_text(std::string_view text);

/// Undoes guard_text().
std::string_view unguard_text(std::string_view text);

/// A cell's text without the space around it, and with plain spaces in it.
std::string tidied(std::string text);

}  // namespace hilt::vectors
