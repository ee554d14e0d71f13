#pragma once

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "host/app/project/invocation.hpp"

namespace hilt::cli {

/// Runs the command line that follows the program's name, and prints any error.
ExitStatus run_command_line(const std::vector<std::string>& words);

/// These end in a report. Like the other commands, each does what its help says, and throws Error.
ExitStatus mcdc_command(const Invocation& invocation);
ExitStatus run_command(const Project& project);
ExitStatus measure_command(const Project& project);
ExitStatus classes_command(const Project& project);
ExitStatus relations_command(const Project& project);
ExitStatus conform_command(const Project& project);
ExitStatus explain_command(const Project& project);
ExitStatus mutate_command(const Project& project);
ExitStatus merge_command(const Project& project);

/// These take the common options too.
ExitStatus waive_command(const Project& project);
ExitStatus emit_command(const Project& project);
ExitStatus board_build_command(const Project& project);
ExitStatus board_program_command(const Project& project);
ExitStatus board_restore_command(const Project& project);
ExitStatus board_selftest_command(const Project& project);
ExitStatus init_command(const Invocation& invocation);

/// These read the words after their names themselves. The status of `virtual-board` is its command's, and may be any.
ExitStatus check_command(const std::vector<std::string>& words);
ExitStatus assess_command(const std::vector<std::string>& words);
ExitStatus board_list_command(const std::vector<std::string>& words);
ExitStatus virtual_board_command(const std::vector<std::string>& words);
ExitStatus doctor_command(const std::vector<std::string>& words);

}  // namespace hilt::cli
