#include "host/model/text/console.hpp"

#include <cstdio>

#include "host/model/text/terminal.hpp"

namespace hilt::cli {

void print_message(std::string_view text) {
    std::fflush(stdout);  // In a log that holds both streams, lines keep their order.
    std::fputs((printable_lines(text) + '\n').c_str(), stderr);
}

void print_warnings(std::span<const Diagnostic> warnings) {
    for (const Diagnostic& warning : warnings) print_message(to_text(warning, "warning"));
}

}  // namespace hilt::cli
