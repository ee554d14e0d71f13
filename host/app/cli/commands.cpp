#include "host/app/cli/commands.hpp"

#include <algorithm>
#include <exception>

#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "host/app/cli/help.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

bool asks_for_help(std::string_view word) {
    return word == "--help" || word == "-h";
}

ExitStatus show(std::string_view text) {
    fmt::print("{}", text);
    return ExitStatus::passed;
}

ExitStatus show_help(const std::string& name) {
    if (name == "help" || asks_for_help(name)) return show(program_help());
    return show(name == "board" ? board_help() : command_help(find_command(name)));
}

/// Takes the command's name, which may be two words, off the front.
std::string take_name(std::vector<std::string>& words) {
    const bool is_pair = words.front() == "board" && words.size() > 1 && !words[1].starts_with('-');
    std::string name = is_pair ? "board " + words[1] : words.front();
    words.erase(words.begin(), words.begin() + (is_pair ? 2 : 1));
    return name;
}

ExitStatus dispatch(std::vector<std::string> words) {
    const std::string name = take_name(words);
    if (name == "--version") return show(fmt::format("hilt {}\n", hilt_version()));
    if (name == "help" || asks_for_help(name)) return show_help(words.empty() ? name : take_name(words));
    if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) return show_help(name);
    find_command(name);
    if (name == "virtual-board") return virtual_board_command(words);
    if (name == "board list") return board_list_command(words);
    if (name == "check") return check_command(words);
    if (name == "assess") return assess_command(words);
    if (name == "doctor") {
        if (words.empty()) return doctor_command();
        throw input_error({}, "'hilt doctor' takes no arguments", fmt::format("leave out {}", excerpt(words.front())));
    }

    const Invocation invocation = load_invocation(name, words);
    if (!invocation.note.empty()) print_message("hilt: " + invocation.note);
    print_warnings(invocation.warnings);
    if (name == "init") return init_command(invocation);
    if (name == "classes") return classes_command(invocation.project);
    if (name == "relations") return relations_command(invocation.project);
    if (name == "conform") return conform_command(invocation.project);
    if (name == "mutate") return mutate_command(invocation.project);
    if (name == "explain")
        return (invocation.project.influence ? influence_command : explain_command)(invocation.project);
    if (name == "measure") return measure_command(invocation.project);
    if (name == "merge") return merge_command(invocation.project);
    if (name == "waive") return waive_command(invocation.project);
    if (name == "emit") return emit_command(invocation.project);
    if (name == "board build") return board_build_command(invocation.project);
    if (name == "board program") return board_program_command(invocation.project);
    if (name == "board restore") return board_restore_command(invocation.project);
    if (name == "board selftest") return board_selftest_command(invocation.project);
    return name == "run" ? run_command(invocation.project) : mcdc_command(invocation.project);
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& words) {
    if (words.empty()) {
        print_message(trimmed(program_help()));
        return ExitStatus::bad_input;
    }
    try {
        return dispatch(words);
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
