#pragma once

// Programs write files of millions of rows, nearly all of one plain form. Those are read here, many times as fast as by
// the general reader, which takes any row that this is not sure of, and reports every error.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hil/core/test.hpp"
#include "host/model/vectors/columns.hpp"

namespace hilt::vectors {

class PlainRowReader {
public:
    /// The columns must outlive it.
    PlainRowReader(std::span<const Column> columns, const Interface& interface, char delimiter);

    /// The next row of `test`, which has one already, if `line` has just the header's cells, at least one of them a
    /// number, and each is empty, `x`, decimal or hex digits that fit, an origin, or the name or requirement of the row
    /// above. Its inputs must be known, like those of the row above.
    std::optional<Row> read(std::string_view line, const Test& test);

private:
    bool read_cell(std::string_view cell, const Column& column, const Test& test);

    std::span<const Column> columns_;
    std::size_t input_width_;
    std::size_t output_width_;
    char delimiter_;
    std::vector<std::uint64_t> inputs_;
    std::vector<std::uint64_t> value_;
    std::vector<std::uint64_t> care_;
    std::uint64_t repeat_ = 1;
    Origin origin_ = Origin::person;
    bool has_requirement_ = false;
    bool has_number_ = false;
};

}  // namespace hilt::vectors
