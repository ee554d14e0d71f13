#pragma once

// Where an index is out of range, the language ignores a write and gives x for a read, bit by bit. Verilator drops the
// high bits of the index instead, and misplaces a part-select that hangs over an end. Yosys takes the address of a
// memory for unsigned. Instances share their text, so each edit is valid for every value of the parameters.

#include <set>

#include <slang/ast/Expression.h>
#include <slang/ast/Statement.h>

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace slang::ast {
class BinaryExpression;
class ExpressionStatement;
class InsideExpression;
}  // namespace slang::ast

namespace hilt {

/// Edits expressions and assignments that Yosys or Verilator would not evaluate as the language says.
class Corrections {
public:
    Corrections(const Elaboration& design, Edits& edits) : design_(design), edits_(edits) {}

    /// The expression and all that is in it.
    void expression(const ast::Expression& node, bool is_written = false);
    /// The same, and the write that the statement makes.
    void statement(const ast::ExpressionStatement& node);
    /// The value of a parameter.
    void constant(const ast::Expression& node);

private:
    struct Name;

    void signed_address(const ast::Expression& select);
    void overhanging_read(const ast::Expression& select);
    void membership(const ast::InsideExpression& node);
    void real_comparison(const ast::BinaryExpression& node);
    Name name_of(const ast::Expression& expression);
    std::string part_by_part(const std::vector<Name>& names, const syntax::ExpressionSyntax& written, bool is_compound);
    /// A copy of the node, with the corrections so far.
    std::string code(const syntax::SyntaxNode& node);
    std::string with_result_macro(std::string text, const syntax::SyntaxNode& node);
    bool is_new(const syntax::SyntaxNode& node) { return done_.insert(&node).second; }

    const Elaboration& design_;
    Edits& edits_;
    std::set<const syntax::SyntaxNode*> done_;
};

/// Copies of a function's code call its result by a macro, since that has another name in the twin. This defines it.
std::string result_macro(const std::string& name);

}  // namespace hilt
