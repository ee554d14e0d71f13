#pragma once

// The rows of a vector file, one at a time, as packed words.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "host/model/text/table.hpp"
#include "host/model/vectors/columns.hpp"
#include "host/model/vectors/packed_row.hpp"
#include "host/model/vectors/row_ticker.hpp"

namespace hilt::vectors {

class RowReader {
public:
    /// Reads up to the header. The interface must outlive it.
    RowReader(const fs::path& path, const Interface& interface, std::size_t piece);

    /// Makes row() the next one. False if there is none. Throws an input error if the file has none at all.
    bool read() { return ticker_ ? read_ticked() : read_row(); }
    [[nodiscard]] const PackedRow& row() const { return row_; }
    [[nodiscard]] bool has(Column::Kind kind) const;
    /// Of the rows so far, and roughly their bytes.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] std::uint64_t bytes() const { return table_.bytes_read(); }

    std::vector<Diagnostic> warnings;

private:
    /// A column, and the place of its port in a PackedRow.
    struct Field : Column {
        std::size_t offset = 0;
        std::uint64_t mask = 0;      ///< In the word of that offset. 0 unless the port lies within it.
        std::uint64_t beyond = 0;    ///< The least decimal number that is left to parse_value().
        char end = '\n';             ///< What follows its cell.
        std::size_t neighbours = 0;  ///< How many fields from this one on have a mask in the same word.
        std::string spelling;        ///< Of its cell in the line above, with that end, unless it is a port's.
    };

    void add_field(const Column& column, char end);
    void check_title(const Record& record) const;
    void check_quotes(const Record& record) const;
    void check_length(const Record& record);

    bool read_ticked();
    bool read_row();
    bool read_line();
    [[nodiscard]] std::size_t column_at(const char* line, const char* cell) const;
    bool read_cell(const char*& at, const Field& field, bool& is_step);
    bool read_record(Record record);
    void take(std::string_view text, const Field& field, std::size_t line, std::size_t column);
    void take_value(std::string_view text, const Field& field, std::size_t line, std::size_t column);
    bool put_numbers(const char*& at, Field*& field);
    bool put_long_hex(std::string_view text, const Field& field);
    void put(const Field& field, std::size_t bit, std::uint64_t value, std::uint64_t known);
    [[nodiscard]] std::uint64_t repeat_in(std::string_view text, std::size_t line, std::size_t column) const;
    [[nodiscard]] Place place_of(const Cell& cell) const { return {table_.name(), cell.line, cell.column}; }

    const Interface& interface_;
    TableFile table_;
    char delimiter_ = ',';
    Record header_;
    std::vector<Field> fields_;
    PackedRow row_;
    std::optional<RowTicker> ticker_;  ///< Absent if no rest bit is ever set.
    std::string new_test_;             ///< The name in the row that is being read, if it is not that of the row above.
    std::uint64_t steps_ = 0;
    bool splits_lines_ = false;
    bool warned_of_short_row_ = false;
};

}  // namespace hilt::vectors
