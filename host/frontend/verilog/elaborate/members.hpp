#pragma once

// Ways through the elaborated hierarchy.

#include <functional>
#include <vector>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace slang::ast {
class PortSymbol;
}  // namespace slang::ast

namespace hilt {

/// Visits each member of the scope and of the instances and generate blocks in it, but for what `bind` adds, and
/// for the members that it `skips` with all that is in them.
void for_each_member(const ast::Scope& scope, const std::function<void(const ast::Symbol&)>& visit,
                     const std::function<bool(const ast::Symbol&)>& skips = {});

/// The instance itself, or the elements of an array of them from left to right.
std::vector<const ast::InstanceSymbol*> instances_in(const ast::Symbol& symbol);

/// The port whose value a signal of a module is, if any.
const ast::PortSymbol* port_of(const ast::Symbol& signal);

bool is_bound(const ast::InstanceSymbol& instance);

}  // namespace hilt
