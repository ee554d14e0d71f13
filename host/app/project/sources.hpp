#pragma once

#include "host/app/project/command_table.hpp"
#include "host/app/project/project.hpp"

namespace hilt::cli {

/// If the project's design is a circuit, an automaton or a regular expression, reads it, and puts its Verilog in its
/// place. A regular expression is left for `conform`, whose specification it is. Throws an input error.
void resolve_sources(Project& project, Verb command);

}  // namespace hilt::cli
