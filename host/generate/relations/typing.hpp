#pragma once

// The types of operators and of collection operations. The operands have their types already.

#include "host/generate/relations/program.hpp"

namespace hilt::relations {

/// Throws a type error at the expression unless `holds`. `wanted` reads as "a Boolean".
void require(const Expression& expression, bool holds, std::string_view wanted, std::string_view by);

/// Gives an operator, or an `if`, its type.
void type_operator(Expression& expression);

/// The operation that an arrow names. Throws if there is none, or if it takes other arguments.
Op operation_of(const Expression& arrow);

/// Gives a collection operation its type.
void type_operation(Expression& expression);

/// `operand->op()`, with its type.
Expression applied(Op op, Expression operand);

}  // namespace hilt::relations
