#pragma once

// The design's inputs and outputs: the ports of the top module, the signals of its interfaces, and the ports of black
// boxes.

#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {

/// Fills in the ports and the black boxes of the table, and adds the edits that `inout` ports need. Throws an
/// input error for a port that is not made of bits.
Boundary describe_ports(const Elaboration& design, const DesignOptions& options, DecisionTable& table, Edits& edits);

/// A parameter's value as Verilog.
std::string constant_code(slang::ConstantValue value);

/// An instance's module and the values that -G gives it, as its instantiation begins. `owner` is as in GivenParameter.
std::string instantiation_code(const Elaboration& design, const ast::InstanceSymbol& instance,
                               const DesignOptions& options, std::string_view owner);

}  // namespace hilt
