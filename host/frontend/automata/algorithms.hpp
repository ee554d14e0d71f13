#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "host/frontend/automata/automaton.hpp"

namespace hilt::automata {

/// The most states that a file or a regular expression may have.
constexpr std::size_t max_states = 4096;
/// The most symbols, and the most pairs of a state and a symbol or transitions.
constexpr std::size_t max_symbols = 4096;
constexpr std::size_t max_transitions = 262144;

/// Whether it has one initial state, no empty move, and at most one move for each state and symbol.
bool is_deterministic(const Automaton& automaton);
/// Whether every state has a move for every symbol.
bool is_complete(const Automaton& automaton);

/// An acceptor's subset construction, whose states are named like `{q0,q1}`. It may be incomplete. A deterministic
/// automaton comes back as it is. Throws an input error if the result would be past the limits.
Automaton determinised(const Automaton& automaton);
/// The same, or none if it would have more than `limit` states.
std::optional<Automaton> determinised_within(const Automaton& automaton, std::size_t limit);

/// Sends every missing move to a new last state, which rejects, or leaves all outputs unspecified.
Automaton completed(Automaton automaton);

/// A deterministic automaton without its unreachable states, and with equivalent ones merged into the first of them.
/// A missing move or an unspecified output equals only another such, so complete an acceptor first.
Automaton minimised(const Automaton& automaton);

/// Whether an acceptor accepts the word. It may be non-deterministic.
bool accepts(const Automaton& automaton, const Word& word);

/// A Mealy machine's output for each symbol. A Moore machine gives one more: its initial state's comes first.
/// None where it is unspecified, as everything is after a missing move.
std::vector<std::optional<std::size_t>> outputs_for(const Automaton& automaton, const Word& word);

}  // namespace hilt::automata
