#pragma once

// What the header of a vector file means.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"
#include "host/model/text/table.hpp"

namespace hilt::vectors {

struct Column {
    enum class Kind : std::uint8_t { unnamed, test, requirement, repeat, origin, clocks, input, output };

    Kind kind = Kind::unnamed;
    const Port* port = nullptr;  ///< For an input or an output. It points into the interface.

    friend bool operator==(const Column&, const Column&) = default;
};

/// What the column `origin` holds.
std::string_view to_cell(Origin origin);

/// The heading of a port's column: its name, or `port.NAME` where the name alone would be misread.
std::string heading_of(const Port& port);

/// How many of a row's cells name a column. The header is the row with the most.
std::size_t count_headings(const Record& record, const Interface& interface);

/// One column for each cell of the header. Throws an input error unless every heading is known and there once, and
/// every input has one.
std::vector<Column> read_columns(const Record& header, const Interface& interface, const std::string& file,
                                 std::vector<Diagnostic>& warnings);

}  // namespace hilt::vectors
