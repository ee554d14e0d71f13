#pragma once

// Yosys unrolls a loop until its test is a constant, which never comes if the counter moves under a condition. So hilt
// runs the code beforehand on all values that the loop's own variables can have, with every other signal unknown.

#include <cstddef>
#include <map>
#include <optional>

#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// For each loop, a number of passes that it never exceeds. None if there may be no such number.
using LoopPasses = std::map<const syntax::SyntaxNode*, std::optional<std::size_t>>;

/// Adds the loops of a process or subroutine, but for those whose head alone counts their passes. Instances share their
/// text, so an entry only ever grows.
void count_passes(const Elaboration& design, const ast::Statement& body, LoopPasses& passes);

}  // namespace hilt
