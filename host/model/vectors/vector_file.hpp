#pragma once

// vectors.csv: tests as a table with one row for each step. docs/reference/vectors.md describes the format.

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/rows.hpp"

namespace hilt {

namespace vectors {
class ClockColumn;
}

/// The most steps that one file may hold, repeats expanded. A run needs no limit while it passes, but explaining a
/// failure takes memory for each step up to it, and so does a run through the library.
inline constexpr std::uint64_t max_vector_steps = 50'000'000;

struct VectorFile {
    std::vector<Test> tests;           ///< At least one. Each has a name of its own, and at least one row.
    std::vector<Diagnostic> warnings;  ///< Among them, the tests that do not open with reset.
    bool has_origins = false;          ///< It has the column `origin`, as every file that hilt writes today does.
};

/// By the name of a test: the origin of its rows in a file without that column. If it is empty, they are a person's.
using ImpliedOrigins = std::function<Origin(const std::string&)>;

/// Reads a file as hilt writes it, as people type it, or as a spreadsheet saves it. Throws an input error, and does
/// not guess, where a cell could mean two things.
VectorFile read_vectors(const fs::path& path, const Interface& interface, const ImpliedOrigins& origins = {});

/// Throws what reading a file would, if its first rows suggest that it has too many steps. That takes far less time
/// than to run or keep all the steps up to the limit.
void refuse_too_many_steps(const fs::path& path, const Interface& interface);

/// The text of a file that reads back as the same tests, but for the white space that the reader tidies: any around
/// a name or a requirement, and no-break spaces. Unknown input bits read back as 0 in Row::inputs.
std::string write_vectors(std::span<const Test> tests, const Interface& interface);

/// The first line of that text.
std::string vectors_header(const Interface& interface, bool has_clocks);
/// Adds its line for each of these rows. `clocks` is null for a file without that column.
void append_rows(std::string& text, const Rows& rows, const Interface& interface, vectors::ClockColumn* clocks);

/// The requirement ids in a cell, between commas, semicolons or line ends.
std::set<std::string> split_ids(std::string_view cell);
/// Those in all the rows of a test.
std::set<std::string> requirements_of(const Test& test);

}  // namespace hilt
