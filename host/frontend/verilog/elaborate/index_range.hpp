#pragma once

#include <slang/ast/Expression.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// The index of an element select, or the start of a `+:` or `-:`. Null for any other expression.
const ast::Expression* index_of(const ast::Expression& select);

/// Whether a select that has an index may leave its array, as far as types and constants show.
bool may_overhang(const Elaboration& design, const ast::Expression& select);

bool may_be_negative(const Elaboration& design, const ast::Expression& expression);

}  // namespace hilt
