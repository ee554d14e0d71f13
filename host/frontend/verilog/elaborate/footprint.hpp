#pragma once

#include <set>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/uses.hpp"

namespace hilt {

/// What a piece of code touches, itself or through calls. The variables of what it calls are left out.
struct Footprint {
    Signals read;  ///< All that it names, so also what it writes.
    Signals written;
    std::set<const ast::SubroutineSymbol*> called;
    bool jumps = false;  ///< It has a `break`, `continue`, `return` or `disable` of its own.
};

/// Of an expression.
Footprint footprint_of(const ast::Expression& expression);
/// Of a statement and all within it.
Footprint footprint_of(const ast::Statement& statement);

/// Whether some signal is in both.
bool overlap(const Signals& first, const Signals& second);

}  // namespace hilt
