#pragma once

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "host/cli/invocation.hpp"

namespace hilt::cli {

/// Runs the command line that follows the program's name, and prints any error.
ExitStatus run_command_line(const std::vector<std::string>& words);

/// `hilt mcdc`. Like the other commands, it throws Error.
ExitStatus mcdc_command(const Project& project);
/// `hilt run`.
ExitStatus run_command(const Project& project);
/// `hilt init`.
ExitStatus init_command(const Invocation& invocation);
/// `hilt doctor`.
ExitStatus doctor_command();

}  // namespace hilt::cli
