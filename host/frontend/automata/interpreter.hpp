#pragma once

// The behaviour models. They use nothing of the algorithms or the emitter, so that a mistake there shows as a mismatch.

#include <functional>
#include <memory>

#include "host/frontend/automata/automaton.hpp"
#include "host/frontend/automata/state_table.hpp"
#include "host/model/vectors/oracle.hpp"

namespace hilt::automata {

/// Makes a model for the interface of an emitted automaton.
using Interpreter = std::function<std::unique_ptr<Oracle>(const Interface&)>;

/// Nothing is checked before the first reset, nor from an unspecified move to the next reset.
Interpreter interpreter_for(Automaton automaton);
Interpreter interpreter_for(StateTable table);

}  // namespace hilt::automata
