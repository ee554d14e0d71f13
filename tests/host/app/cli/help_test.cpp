#include "host/app/cli/help.hpp"

#include <iterator>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "host/app/project/project_file.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::cli {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("docs/reference/options.md lists every command and option") {
    const std::string page = read_file(testing::source_folder() / "docs/reference/options.md");
    for (const CommandInfo& command : all_commands()) {
        CHECK_THAT(page, ContainsSubstring(fmt::format("| `hilt {}", command.name)));
    }
    for (const Option& option : all_options()) {
        const std::string letter = option.letter == 0 ? "" : fmt::format("`-{}`, ", option.letter);
        CHECK_THAT(
            page, ContainsSubstring(fmt::format("| {}`--{}{}", letter, option.name, option.value.empty() ? "`" : " ")));
    }
}

TEST_CASE("each command's help has an example and only its own options") {
    for (const CommandInfo& command : all_commands()) {
        CHECK_THAT(program_help(), ContainsSubstring(std::string(command.summary)));
        CHECK_THAT(command_help(command), ContainsSubstring(fmt::format("example:\n  hilt {}", command.name)));
    }
    CHECK_THAT(command_help(find_command("mcdc")), ContainsSubstring("--seed") && !ContainsSubstring("--vectors"));
    CHECK_THROWS_WITH(find_command("mdcd"), testing::Diagnoses("[no-command] 'mdcd'"));
    CHECK_THROWS_WITH(find_command("docter"), testing::Diagnoses("[no-command] 'doctor'"));
    CHECK_THROWS_WITH(find_command("top.sv"), testing::Diagnoses("[no-command] 'hilt mcdc top.sv'"));
}

TEST_CASE("every way of asking for help gives an example, whose flags that help lists") {
    const testing::Workspace work;
    std::vector<std::string> names{"", "board"};
    for (const CommandInfo& command : all_commands()) names.emplace_back(command.name);
    const auto words_of = [](const std::string& text) {
        std::istringstream stream(text);
        return std::vector<std::string>(std::istream_iterator<std::string>(stream), {});
    };
    for (const std::string& name : names) {
        for (const std::string& typed : {name + " --help", name + " -h", "help " + name}) {
            CAPTURE(typed);
            const ProcessResult result = work.hilt(words_of(typed));
            CHECK(result.ok());
            CHECK_THAT(result.output, ContainsSubstring("example:\n  hilt " + name));
        }
    }
    CHECK(work.hilt({"help", "--help"}).output == program_help());
    for (const CommandInfo& command : all_commands()) {
        const std::string help = command_help(command);
        for (const std::string& word : words_of(std::string(command.example.substr(0, command.example.find(" -- "))))) {
            if (word.starts_with('-')) CHECK_THAT(help.substr(0, help.find("example:")), ContainsSubstring(" " + word));
        }
    }
}

TEST_CASE("every example is a valid key, and the stated defaults are the real ones") {
    const testing::Workspace work;
    Project project;
    for (const Option& option : all_options()) {
        const auto settings =
            read_project_file(work.write("p.toml", fmt::format("{} = {}", option.name, option.example)));
        REQUIRE(settings.size() == 1);
        Project other;
        if (option.apply != nullptr)
            option.apply(option.example_is_default ? project : other, {&option, settings[0].text});
    }
    const auto defaults = [](const Project& p) {
        return std::tie(p.design.no_reset, p.design.reset_steps, p.design.power_up, p.model_timeout, p.criterion,
                        p.timeout, p.seed, p.out, p.quiet);
    };
    const Project untouched;
    CHECK(defaults(project) == defaults(untouched));
}

}  // namespace
}  // namespace hilt::cli
