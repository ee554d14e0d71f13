#pragma once

#include <cstddef>

#include "host/frontend/automata/automaton.hpp"
#include "host/frontend/automata/state_table.hpp"
#include "host/model/design/emitted.hpp"

namespace hilt::automata {

struct EmitOptions {
    /// Gives an acceptor a last input, `finals`, whose bit N says whether state N accepts, in place of `is_final`.
    bool final_states_as_input = false;
};

/// The width of a port that holds an index below `count`. It is at least 1.
std::size_t code_width(std::size_t count);

/// The automaton exactly as given, with the ports `clk`, `rst`, `valid`, `symbol`, and `accept` or `out`. Codes are
/// indices into `alphabet` and `outputs`. A code outside the alphabet is ignored, as if `valid` were low. An acceptor
/// that is no complete DFA is one-hot. A Mealy or Moore machine must be deterministic.
Emitted emit(const Automaton& automaton, EmitOptions options = {});

/// The table, with the ports `clk`, `rst`, `in` and `out`.
Emitted emit(const StateTable& table);

}  // namespace hilt::automata
