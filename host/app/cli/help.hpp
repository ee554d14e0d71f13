#pragma once

#include <string>

#include "host/app/project/command_table.hpp"

namespace hilt::cli {

/// The text of `hilt --help`.
std::string program_help();

/// The text of `hilt board --help`.
std::string board_help();

/// The text of `hilt COMMAND --help`.
std::string command_help(const CommandInfo& command);

}  // namespace hilt::cli
