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

ExitStatus run_verb(Verb verb, const std::vector<std::string>& words) {
    const auto load = [&] {
        Invocation invocation = load_invocation(verb, words);
        if (!invocation.note.empty()) print_message("hilt: " + invocation.note);
        print_warnings(invocation.warnings);
        return invocation;
    };
    // clang-format off
    switch (verb) {
        case Verb::mcdc: return mcdc_command(load());
        case Verb::run: return run_command(load().project);
        case Verb::measure: return measure_command(load().project);
        case Verb::classes: return classes_command(load().project);
        case Verb::relations: return relations_command(load().project);
        case Verb::conform: return conform_command(load().project);
        case Verb::explain: return explain_command(load().project);
        case Verb::mutate: return mutate_command(load().project);
        case Verb::merge: return merge_command(load().project);
        case Verb::waive: return waive_command(load().project);
        case Verb::check: return check_command(words);
        case Verb::assess: return assess_command(words);
        case Verb::emit: return emit_command(load().project);
        case Verb::init: return init_command(load());
        case Verb::board_list: return board_list_command(words);
        case Verb::board_build: return board_build_command(load().project);
        case Verb::board_program: return board_program_command(load().project);
        case Verb::board_restore: return board_restore_command(load().project);
        case Verb::board_selftest: return board_selftest_command(load().project);
        case Verb::virtual_board: return virtual_board_command(words);
        case Verb::doctor: return doctor_command(words);
    }
    // clang-format on
    return ExitStatus::bad_input;
}

ExitStatus dispatch(std::vector<std::string> words) {
    const std::string name = take_name(words);
    if (name == "--version") return show(fmt::format("hilt {}\n", hilt_version()));
    if (name == "help" || asks_for_help(name)) return show_help(words.empty() ? name : take_name(words));
    if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) return show_help(name);
    return run_verb(find_command(name).verb, words);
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
        print_message(tool_error("internal"_name, fmt::format("unexpected failure: {}", error.what()),
                                 "run 'hilt doctor'; if that finds nothing, report this as a bug in hilt")
                          .what());
        return ExitStatus::tool_failed;
    }
}

}  // namespace hilt::cli
