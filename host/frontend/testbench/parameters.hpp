#pragma once

// The parameters that a testbench gives the design.

#include <string>
#include <vector>

#include "host/frontend/testbench/simulation.hpp"

namespace slang::ast {
class ParameterSymbolBase;
}  // namespace slang::ast

namespace hilt::bench {

/// `given`, and the fewest further values for -G with which the module is as in `instance`. Throws an input error if
/// one that is given contradicts it.
std::vector<std::string> adopt_parameters(const Simulation& simulation, const ast::InstanceSymbol& instance,
                                          std::vector<std::string> given);

/// Of two instances of one module: the first parameter of `left` that `right` has with another value or type, or null.
const ast::ParameterSymbolBase* first_other_parameter(const ast::InstanceSymbol& left,
                                                      const ast::InstanceSymbol& right);

/// The instances behind an interface port of an instance.
std::vector<const ast::InstanceSymbol*> interfaces_at(const ast::Symbol& port);

}  // namespace hilt::bench
