#pragma once

#include <span>
#include <string_view>

#include "hil/core/error.hpp"

namespace hilt::cli {

/// Prints a message and a line end on standard error, without any control characters of the user's.
void print_message(std::string_view text);

/// Prints each warning on standard error.
void print_warnings(std::span<const Diagnostic> warnings);

}  // namespace hilt::cli
