#pragma once

#include "host/generate/relations/program.hpp"

namespace hilt::relations {

/// The value of each slot.
using Frame = std::vector<Value>;

/// The value of a checked expression. Iterators use the end of the frame, and leave it as it was.
Value evaluate(const Expression& expression, Frame& frame);

/// The value of an iteration's body for one item.
Value evaluate_for(const Expression& iteration, const Value& item, Frame& frame);

/// The result of a collection operation that does not iterate. The first operand is the collection.
Value operate(Op op, const Items& operands);

/// The result of an operator from `plus` to `modulo`.
Value calculate(Op op, const Value& left, const Value& right);

/// As mrDSL would write it, with `undefined` for what is.
std::string to_text(const Value& value, const Type& type);

}  // namespace hilt::relations
