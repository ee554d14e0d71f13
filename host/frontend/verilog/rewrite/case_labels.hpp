#pragma once

#include <slang/ast/Expression.h>

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

/// The selector and the labels of a `case` or an `inside` all take the type `compared`. This spells out for Verilator
/// what it would get wrong of that. Yosys still reads the original, so the cross-checks would show an edit that fits
/// only some instances.
void correct_label(const Elaboration& design, const ast::Type& compared, const ast::Expression& label, Edits& edits);

}  // namespace hilt
