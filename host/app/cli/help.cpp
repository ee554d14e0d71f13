#include "host/app/cli/help.hpp"

#include <fmt/format.h>

#include "host/app/project/options.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

std::string help_line(std::string_view flags, std::string_view help) {
    return fmt::format("  {:<30} {}\n", flags, help);
}

std::string help_line(const Option& option) {
    const std::string letter = option.letter == 0 ? "" : fmt::format("-{},", option.letter);
    std::string help(option.help);
    if (option.example_is_default && option.type != Option::Type::flag) {
        std::string value(option.example);
        std::erase(value, '"');
        help += fmt::format(" (default: {})", value);
    }
    return help_line(fmt::format("{:<4}--{} {}", letter, option.name, option.value), help);
}

}  // namespace

std::string program_help() {
    std::string text =
        "hilt generates MC/DC tests for Verilog and SystemVerilog, runs them and checks the outputs.\n\n"
        "usage: hilt COMMAND [ARGUMENT...]\n       hilt [COMMAND] --help\n       hilt --version\n\ncommands:\n";
    for (const CommandInfo& command : all_commands())
        text += fmt::format("  {:<16}{}\n", command.name, command.summary);
    return text + fmt::format(
                      "\nexample:\n  {}\n\nexit status:\n"
                      "  0  no check failed\n  1  a mismatch, or closure below --fail-under\n"
                      "  2  bad usage or input\n  3  a tool, the model or the board failed\n",
                      all_commands().front().example);
}

std::string board_help() {
    std::string text = "usage: hilt board COMMAND [ARGUMENT...]\n       hilt board COMMAND --help\n\ncommands:\n";
    for (const CommandInfo& command : all_commands()) {
        if (board_verbs.has(command.verb)) text += fmt::format("  {:<16}{}\n", command.name, command.summary);
    }
    return text + fmt::format("\nexample:\n  {}\n", find_command("board selftest").example);
}

std::string command_help(const CommandInfo& command) {
    std::string text = fmt::format(
        "usage: {}\n\n{}\n", trimmed(fmt::format("hilt {} {}", command.name, command.operands)), command.description);
    if (!command.own_options.empty()) {
        text += fmt::format("\noptions:\n{}", command.own_options);
    } else if (!command.operands.empty()) {
        text += "\noptions:\n";
        for (const Option& option : all_options().subspan(1)) {
            if (option.is_for(command.verb)) text += help_line(option);
        }
        text += help_line("    --project FILE", command.verb == Verb::init
                                                    ? "the project file to write (default: hilt.toml)"
                                                    : "the project file (default: hilt.toml, if there is one)");
        text += help_line("-h, --help", "show this help");
        text += !find_option("define")->is_for(command.verb) ? "\n" : "\n+define+NAME=VALUE and +incdir+DIR work too. ";
        text += "In hilt.toml, each key is named as its long flag.\n";
    }
    return text + fmt::format("\nexample:\n  {}\n", command.example);
}

}  // namespace hilt::cli
