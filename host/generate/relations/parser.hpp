#pragma once

#include "host/generate/relations/program.hpp"
#include "host/generate/relations/tokens.hpp"

namespace hilt::relations {

/// Reads one expression. Features and relations share a grammar, so `=` and `==` both compare in either.
Expression parse_expression(Tokens& tokens);

/// Reads a name. `what` and `hint` are for the error if there is none.
Expression parse_name(Tokens& tokens, std::string_view what, std::string hint);

/// `expression` with these operands. Throws an input error if that nests too deeply.
Expression with_operands(Expression expression, std::vector<Expression> operands);

}  // namespace hilt::relations
