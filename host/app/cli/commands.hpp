#pragma once

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "host/app/project/invocation.hpp"

namespace hilt::cli {

/// Runs the command line that follows the program's name, and prints any error.
ExitStatus run_command_line(const std::vector<std::string>& words);

/// `hilt mcdc`. Like the other commands, it throws Error.
ExitStatus mcdc_command(const Project& project);
/// `hilt run`.
ExitStatus run_command(const Project& project);
/// `hilt classes`.
ExitStatus classes_command(const Project& project);
/// `hilt relations`.
ExitStatus relations_command(const Project& project);
/// `hilt conform`.
ExitStatus conform_command(const Project& project);
/// `hilt explain`.
ExitStatus explain_command(const Project& project);
/// `hilt explain --influence`.
ExitStatus influence_command(const Project& project);
/// `hilt mutate`.
ExitStatus mutate_command(const Project& project);
/// `hilt measure`.
ExitStatus measure_command(const Project& project);
/// `hilt merge`.
ExitStatus merge_command(const Project& project);
/// `hilt waive`.
ExitStatus waive_command(const Project& project);
/// `hilt check`, with the words after it.
ExitStatus check_command(const std::vector<std::string>& words);
/// `hilt assess`, with the words after it.
ExitStatus assess_command(const std::vector<std::string>& words);
/// `hilt emit`.
ExitStatus emit_command(const Project& project);
/// `hilt init`.
ExitStatus init_command(const Invocation& invocation);
/// `hilt board list`, with the words after it.
ExitStatus board_list_command(const std::vector<std::string>& words);
/// `hilt board build`.
ExitStatus board_build_command(const Project& project);
/// `hilt board program`.
ExitStatus board_program_command(const Project& project);
/// `hilt board restore`.
ExitStatus board_restore_command(const Project& project);
/// `hilt board selftest`.
ExitStatus board_selftest_command(const Project& project);
/// `hilt virtual-board`, with the words after it. The status is that of the command that it ran, and may be any.
ExitStatus virtual_board_command(const std::vector<std::string>& words);
/// `hilt doctor`.
ExitStatus doctor_command();

}  // namespace hilt::cli
