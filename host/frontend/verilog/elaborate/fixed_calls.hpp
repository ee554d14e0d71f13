#pragma once

#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// Whether the call is in the head of a `for` in `body`, and reads only constants and the counters of loops that do
/// the same. Unrolling leaves no hardware of such a call.
bool is_fixed_by_unrolling(const ast::CallExpression& call, const ast::Statement& body);

}  // namespace hilt
