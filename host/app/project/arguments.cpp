#include "host/app/project/arguments.hpp"

#include <algorithm>
#include <bit>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <fmt/format.h>

#include "host/frontend/automata/load.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

namespace po = boost::program_options;

std::string see_help(Verb command) {
    return fmt::format("run 'hilt {} --help' to see its options", command);
}

Error unknown_flag(Verb command, const std::string& word) {
    std::vector<std::string> flags{"--help", "--project"};
    for (const Option& option : all_options()) {
        if (option.is_for(command)) flags.push_back(fmt::format("--{}", option.name));
    }
    const std::string flag = word.substr(0, word.find('='));
    return input_error("unknown-option"_name, {}, fmt::format("there is no option {}", excerpt(flag)),
                       did_you_mean(flag.starts_with("--") ? flag : "-" + flag, flags, see_help(command)));
}

std::vector<po::option> split(Verb command, const std::vector<std::string>& words) {
    po::options_description described;
    described.add_options()("project", po::value<std::string>());
    for (const Option& option : all_options()) {
        const std::string names =
            option.letter == 0 ? std::string(option.name) : fmt::format("{},{}", option.name, option.letter);
        if (option.type == Option::Type::flag) {
            described.add_options()(names.c_str(), "");
        } else {
            described.add_options()(names.c_str(), po::value<std::string>());
        }
    }
    try {
        // A prefix that works today would become ambiguous when an option is added.
        constexpr int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
        return po::command_line_parser(words).options(described).style(style).run().options;
    } catch (const po::unknown_option& error) {
        throw unknown_flag(command, error.get_option_name());
    } catch (const po::error& error) {
        throw input_error("bad-usage"_name, {}, error.what(), see_help(command));
    }
}

/// Catches `-fail-under`, which would be read as `-f ail-under`, and `--top --quiet`.
void check_spelling(Verb command, const po::option& parsed) {
    if (parsed.string_key.empty() || parsed.original_tokens.empty()) return;
    const std::string& first = parsed.original_tokens.front();
    if (first.size() > 2 && find_option(std::string_view(first).substr(1, first.find('=') - 1)) != nullptr) {
        throw unknown_flag(command, first);
    }
    if (parsed.original_tokens.size() > 1 && parsed.original_tokens.back().starts_with("--")) {
        throw input_error("missing-value"_name, {}, fmt::format("{} has no value", first), see_help(command));
    }
}

/// What to do about an option that is another command's.
std::string hint_for_stray(Verb command, const Option& option) {
    if ((option.only_for | design_verbs).bits == option.only_for.bits) return see_help(command);
    return fmt::format("leave it out, or use 'hilt {}'", static_cast<Verb>(std::countr_zero(option.only_for.bits)));
}

/// The option that a word without a flag is a value of.
std::string operand_name(Verb command, const std::string& word, const Arguments& so_far) {
    if (command == Verb::merge) return "from";
    if (command == Verb::board_restore) return "bitstream";
    if (command == Verb::relations && lower_case(word).ends_with(".mrdsl")) return "relations";
    const bool has_specification = std::ranges::any_of(so_far.settings, [](const Setting& setting) {
        return setting.option->name == "specification" || setting.option->name == "regex";
    });
    return command == Verb::conform && !has_specification && automata::is_automaton_file(word) ? "specification"
                                                                                               : "design";
}

}  // namespace

Arguments parse_arguments(Verb command, const std::vector<std::string>& words) {
    Arguments arguments;
    for (const po::option& parsed : split(command, words)) {
        check_spelling(command, parsed);
        const std::string text = parsed.value.empty() ? "true" : parsed.value.front();
        const std::string name = parsed.string_key.empty() ? operand_name(command, text, arguments) : parsed.string_key;
        if (text.empty() && name != "word" && name != "regex")
            throw input_error("missing-value"_name, {}, fmt::format("the value for '{}' is empty", name),
                              see_help(command));
        if (name == "project") {
            arguments.project_file = text;
        } else if (parsed.string_key.empty() && text.starts_with('+')) {
            const std::vector<Setting> settings = plus_settings(text, {});
            if (settings.empty()) {
                throw input_error("unknown-option"_name, {}, fmt::format("there is no option {}", excerpt(text)),
                                  "hilt takes +define+ and +incdir+");
            }
            arguments.settings.insert(arguments.settings.end(), settings.begin(), settings.end());
        } else if (const Option* option = find_option(name); option->is_for(command)) {
            arguments.settings.push_back({option, text});
        } else {
            throw input_error("stray-option"_name, {}, fmt::format("'hilt {}' has no option --{}", command, name),
                              hint_for_stray(command, *option));
        }
    }
    return arguments;
}

}  // namespace hilt::cli
