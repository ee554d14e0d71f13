#pragma once

// Small questions about slang's trees.

#include <optional>
#include <string>
#include <vector>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// Without the conversions that slang added.
const ast::Expression& bare(const ast::Expression& expression);
const syntax::SyntaxNode& without_parentheses(const syntax::SyntaxNode& node);
bool is_inside(const syntax::SyntaxNode& node, const syntax::SyntaxNode& ancestor);

/// The operands that are evaluated along with the expression, left to right. Those that must be constant, such as the
/// bounds of a part-select, and those that only give a type, as in `$bits`, are left out.
std::vector<const ast::Expression*> operands_of(const ast::Expression& expression);

/// The width that the expression has by itself, before its context widens it. 0 if it is not integral.
std::size_t own_width(const ast::Expression& expression);

/// A bad value unless elaboration fixes it.
slang::ConstantValue constant_value(const Elaboration& design, const ast::Expression& expression);
std::optional<bool> constant_truth(const Elaboration& design, const ast::Expression& expression);

/// Whether evaluating the expression twice could differ from evaluating it once.
bool has_side_effects(const ast::Expression& expression);
bool is_recursive(const ast::SubroutineSymbol& subroutine);

/// A variable that the block reads and does not write, and that its event list leaves out.
const ast::Symbol* missing_from_sensitivity(const ast::ProceduralBlockSymbol& block);

/// An assertion, or a call of a system task that only prints or stops.
bool is_simulation_only(const syntax::SyntaxNode& statement);
/// Whether this module item is the whole body of a generate construct, so that nothing can be put beside it.
bool needs_block(const syntax::SyntaxNode& member);

}  // namespace hilt
