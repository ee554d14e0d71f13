#include "host/cli/commands.hpp"

#include <algorithm>
#include <exception>

#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "host/cli/console.hpp"
#include "host/cli/help.hpp"
#include "host/vectors/text.hpp"

namespace hilt::cli {
namespace {

bool asks_for_help(std::string_view word) {
    return word == "--help" || word == "-h";
}

ExitStatus show(std::string_view text) {
    fmt::print("{}", text);
    return ExitStatus::passed;
}

ExitStatus dispatch(const std::string& name, const std::vector<std::string>& words) {
    if (name == "--version") return show(fmt::format("hilt {}\n", hilt_version()));
    if (name == "help" || asks_for_help(name)) {
        return show(words.empty() ? program_help() : command_help(find_command(words.front())));
    }
    const CommandInfo& command = find_command(name);
    if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) return show(command_help(command));
    if (name == "doctor") {
        if (words.empty()) return doctor_command();
        throw input_error({}, "'hilt doctor' takes no arguments", fmt::format("leave out {}", excerpt(words.front())));
    }

    const Invocation invocation = load_invocation(name, words);
    if (!invocation.note.empty()) print_message("hilt: " + invocation.note);
    print_warnings(invocation.warnings);
    if (name == "init") return init_command(invocation);
    return name == "run" ? run_command(invocation.project) : mcdc_command(invocation.project);
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& words) {
    if (words.empty()) {
        print_message(trimmed(program_help()));
        return ExitStatus::bad_input;
    }
    try {
        return dispatch(words.front(), {words.begin() + 1, words.end()});
    } catch (const Error& error) {
        print_message(error.what());
        return error.status();
    } catch (const std::exception& error) {
        print_message(tool_error(fmt::format("unexpected failure: {}", error.what()),
                                 "run 'hilt doctor'; if that finds nothing, report this as a bug in hilt")
                          .what());
        return ExitStatus::tool_failed;
    }
}

}  // namespace hilt::cli
