#pragma once

#include "host/cli/project.hpp"

namespace hilt::cli {

/// If the project's design is a circuit, an automaton or a regular expression, reads it, and puts its Verilog in its
/// place. With `regex_is_design` false, a regular expression is left for the command. Throws an input error.
void resolve_sources(Project& project, bool regex_is_design);

}  // namespace hilt::cli
