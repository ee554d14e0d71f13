#pragma once

// A Verilog name may hold any printable character. These make names safe to put into generated files.

#include <string>
#include <string_view>
#include <vector>

namespace hilt {

/// Distinct names of letters, digits and underscores, in the same order. A name that is already such stays as it is.
std::vector<std::string> plain_identifiers(const std::vector<std::string>& names);

/// The same, but clear of C++'s keywords, reserved names and standard macros too.
std::vector<std::string> cpp_identifiers(const std::vector<std::string>& names);

/// The name in single quotes, fit for a `//` comment: it cannot end the line or continue it.
std::string quoted_for_comment(std::string_view name);

}  // namespace hilt
