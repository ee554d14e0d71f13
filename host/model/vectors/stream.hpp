#pragma once

// Vector files that are too long for memory, a part at a time.

#include <fstream>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/block.hpp"
#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {

/// Some consecutive tests out of more. The first may lack rows at its start, and the last at its end.
struct Excerpt {
    std::span<const Test> tests;
    std::size_t first_test = 0;
    std::uint64_t first_step = 0;
    bool goes_on = false;  ///< The last test does.
};

/// Whether the file can be read more than once.
bool can_stream(const fs::path& path);

/// read_vectors() for such a file. `visit` gets the tests of about `part_bytes` of it at a time, and returns false if
/// it wants no more. A test's first excerpt has all of its opening. Returns the warnings.
std::vector<Diagnostic> stream_vectors(const fs::path& path, const Interface& interface, std::size_t part_bytes,
                                       const std::function<bool(const Excerpt&)>& visit,
                                       const ImpliedOrigins& origins = {});

/// Adds the lines that write_vectors() has for some rows of a test.
void append_rows(std::string& text, const std::string& test, std::span<const Row> rows, const Interface& interface);

}  // namespace hilt
