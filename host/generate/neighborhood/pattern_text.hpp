#pragma once

// Patterns as people and scripts read them. Only .cpp files include this, for the sake of JSON.

#include <string>
#include <vector>

#include "host/evidence/report/json_text.hpp"
#include "host/generate/neighborhood/analysis.hpp"

namespace hilt::neighborhood {

/// "3 of 20 input bits", and a warning if that may not be the least.
std::string used_text(const Pattern& pattern);

/// An indented table with `x` for each free bit. Equal steps share a row, and rows past `most_rows` are folded.
std::vector<std::string> table_of(const Pattern& pattern, const Interface& interface, std::size_t most_rows);

/// `used`, `free`, `minimal` and every row.
Json json_of(const Pattern& pattern, const Interface& interface);

}  // namespace hilt::neighborhood
