#pragma once

// Small questions about slang's trees.

#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace slang::ast {
class SignalEventControl;
}  // namespace slang::ast

namespace hilt {

/// Without the conversions that slang added.
const ast::Expression& bare(const ast::Expression& expression);
const syntax::SyntaxNode& without_parentheses(const syntax::SyntaxNode& node);
bool is_inside(const syntax::SyntaxNode& node, const syntax::SyntaxNode& ancestor);

/// Its children, without the tokens.
inline auto child_nodes(const syntax::SyntaxNode& node) {
    return std::views::iota(std::size_t{0}, node.getChildCount()) |
           std::views::transform([&node](std::size_t i) { return node.childNode(i); }) |
           std::views::filter([](const syntax::SyntaxNode* child) { return child != nullptr; });
}

/// The node and all within it that are of a type, each before its children.
template <typename Node>
std::vector<const Node*> nodes_in(const syntax::SyntaxNode& node, std::vector<const Node*> found = {}) {
    if (const auto* own = node.as_if<Node>()) found.push_back(own);
    for (const syntax::SyntaxNode* child : child_nodes(node)) found = nodes_in(*child, std::move(found));
    return found;
}

void add_words(const syntax::SyntaxNode& node, std::set<std::string_view>& words);

/// What a select or a member access takes a part of, or null.
const ast::Expression* whole_of(const ast::Expression& part);
/// The same through any number of those, or else the expression itself.
const ast::Expression& root_of(const ast::Expression& part);
/// The operands of a concatenation, at any depth, or else the expression itself.
std::vector<const ast::Expression*> parts_of(const ast::Expression& target);
/// What an assignment, `++` or `--` writes. Null for any other expression.
const ast::Expression* target_of(const ast::Expression& expression);
/// What a port or an argument is tied to. slang makes an output an assignment to that.
const ast::Expression& connected_end(const ast::Expression& connection);
/// The arguments that are passed by reference.
std::vector<const ast::Expression*> references_in(const ast::CallExpression& call);
/// The events on signals that a timing control lists.
std::vector<const ast::SignalEventControl*> events_in(const ast::TimingControl& timing);
/// The function or task that declares the symbol, or null.
const ast::Symbol* subroutine_around(const ast::Symbol& symbol);
/// Its bits, from the most significant, as 0, 1, x and z.
std::string digits_of(const slang::SVInt& value);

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
