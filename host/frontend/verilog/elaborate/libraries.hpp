#pragma once

// Ways in which files that were written for other tools differ from one compilation unit of strict SystemVerilog.

#include <set>
#include <string_view>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// The macros that guard a header which declares something inside a module. Each module needs its own copy of that,
/// and gets it from tools that read each file by itself.
std::set<std::string_view> guards_inside_modules(const syntax::SyntaxTree& tree);

/// Takes out of a library each module that the design, or the library itself, has declared before.
void drop_repeated_modules(const syntax::SyntaxTree& design, syntax::SyntaxTree& library);

/// Whether the place is in a `specify` block, which has only timing, and whose rules vendors' models often break.
bool is_in_specify(const syntax::SyntaxTree& tree, slang::SourceLocation location);

}  // namespace hilt
