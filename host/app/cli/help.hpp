#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hilt::cli {

/// What the help says of a command.
struct CommandInfo {
    std::string_view name;
    std::string_view operands;  ///< Empty for a command that takes nothing.
    std::string_view summary;
    std::string_view description;
    std::string_view example;
    std::string_view own_options = {};  ///< The help for a command that takes none of the common options.
};

/// Every command, in the order of the help.
std::span<const CommandInfo> all_commands();

/// The command with this name. Throws an input error, with a suggestion, if there is none.
const CommandInfo& find_command(std::string_view name);

/// The text of `hilt --help`.
std::string program_help();

/// The text of `hilt board --help`.
std::string board_help();

/// The text of `hilt COMMAND --help`.
std::string command_help(const CommandInfo& command);

}  // namespace hilt::cli
