#pragma once

// Yosys lowers a process by walking all its branches once for each signal that it assigns, and each probe is such a
// signal. It also gives a signal a multiplexer for each branch around it. So a long `case` or a chain of `else if`
// takes quadratic time and space. Here each branch gets one signal that says whether it is reached, and each assignment
// one multiplexer.

#include <cstddef>
#include <iosfwd>

namespace hilt {

/// Copies a design in Yosys's text format, with cells in place of each process that has over `most_branches`.
void lower_large_processes(std::istream& from, std::ostream& to, std::size_t most_branches);

}  // namespace hilt
