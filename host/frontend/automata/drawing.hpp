#pragma once

#include <string>

#include "host/frontend/automata/load.hpp"

namespace hilt::automata {

/// DOT text that reads back as the same automaton.
std::string to_dot(const Automaton& automaton);
/// The same for the automaton or the table that is emitted.
std::string to_dot(const Loaded& loaded);

/// DOT text laid out by Graphviz's `dot`. Throws a tool error if that is missing or fails.
std::string to_svg(const std::string& dot);

}  // namespace hilt::automata
