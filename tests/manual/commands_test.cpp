// Types the manual's commands as a reader would. docs/internals/development.md has the rules for pages.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/manual/page.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The first line that the page shows and the output lacks, or nothing.
std::string first_missing(const std::vector<std::string>& shown, const std::string& output) {
    std::istringstream printed(output);
    for (const std::string& wanted : shown) {
        if (wanted == "...") continue;
        const std::string literal = std::regex_replace(wanted, std::regex(R"([\\^$.|?*+()\[\]{}])"), R"(\$&)");
        const std::regex pattern(std::regex_replace(literal, std::regex(R"((\\\.){3})"), ".*"));
        bool found = false;
        for (std::string line; !found && std::getline(printed, line);) found = std::regex_match(line, pattern);
        if (!found) return wanted;
    }
    return {};
}

/// A reader with a copy of the examples, and hilt on the path.
class Reader {
public:
    Reader() { fs::copy(source_folder() / "examples", folder_ / "examples", fs::copy_options::recursive); }

    /// Saves the page's files and types its commands. Returns the first thing that is not as the page says, or nothing.
    std::string follow(const Page& page) {
        const std::regex save(R"([Ss]ave .*as `([^`]+)`:$)");
        for (const Listing& listing : page.listings) {
            if (listing.before.starts_with("<!-- not run: ")) continue;
            for (const std::string& name : captures(listing.before, save)) {
                write_file(folder_ / name, fmt::format("{}\n", fmt::join(listing.lines, "\n")));
            }
            for (const ShownCommand& command : commands_in(listing)) {
                const std::string fault = type(command);
                if (!fault.empty()) return fmt::format("{}: {}\n{}", page.path.string(), command.text, fault);
            }
        }
        return {};
    }

    [[nodiscard]] int typed() const { return typed_; }

private:
    std::string type(const ShownCommand& command) {
        // A page that lacks its mark must not change the machine, or program a board that is plugged into it.
        const std::regex unsafe(R"(\bsudo\b|^(?!hilt virtual-board ).*(hilt board|--target board))");
        if (std::regex_search(command.text, unsafe)) return "must be marked as not run";
        ++typed_;
        const std::string path = fmt::format("{}:{}", hilt_program().parent_path().string(), std::getenv("PATH"));
        const ProcessResult result = run_process({.arguments = {"/bin/bash", "-o", "pipefail", "-c", command.text},
                                                  .folder = folder_,
                                                  .environment = {{"PATH", path}}});
        if (result.exit_code != command.status)
            return fmt::format("exited with {}\n{}", result.exit_code, result.output);
        if (command.text.starts_with("cd ")) folder_ /= command.text.substr(3);
        const std::string missing = first_missing(command.output, result.output);
        return missing.empty() ? "" : fmt::format("did not print: {}\n{}", missing, result.output);
    }

    Workspace workspace_;
    fs::path folder_ = workspace_.path();
    int typed_ = 0;
};

void follow_each(const std::vector<Page>& pages) {
    int typed = 0;
    for (const Page& page : pages) {
        Reader reader;
        if (const std::string fault = reader.follow(page); !fault.empty()) FAIL_CHECK(fault);
        typed += reader.typed();
    }
    CHECK(typed > 0);
}

/// The commands in a page's listings without their comments, and the code in its text.
std::vector<std::string> code_in(const Page& page) {
    std::vector<std::string> code;
    const std::regex span("`([^`]+)`");
    for (const std::string& paragraph : page.paragraphs) {
        for (const std::string& text : captures(paragraph, span)) code.push_back(text);
    }
    for (const Listing& listing : page.listings) {
        for (const ShownCommand& command : commands_in(listing)) {
            code.push_back(command.text.substr(0, command.text.find(" #")));
        }
    }
    return code;
}

TEST_CASE("the tutorial can be typed through", "[slow]") {
    Reader reader;
    for (const Page& page : pages_in("docs/tutorial")) {
        if (const std::string fault = reader.follow(page); !fault.empty()) FAIL(fault);
    }
    CHECK(reader.typed() > 10);
}

TEST_CASE("the commands of the guides do what the pages say", "[slow]") {
    follow_each(pages_in("docs/guides"));
}

TEST_CASE("the commands of the other pages do what those say", "[slow]") {
    std::vector<Page> pages = all_pages();
    std::erase_if(pages, [](const Page& page) {
        // The examples' pages start in folders of their own, and have tests of their own.
        const fs::path folder = page.path.parent_path().lexically_relative(source_folder());
        return folder == "docs/tutorial" || folder == "docs/guides" || (folder != "." && *folder.begin() != "docs");
    });
    follow_each(pages);
}

TEST_CASE("each hilt command on a page exists, and has the flags that it is given") {
    const Workspace workspace;
    // A call ends at a pipe, or at the "--" before the command that a virtual board runs.
    const std::regex call(R"((?:^|[ /])hilt ((?:board )?[a-z][-a-z]*)((?: +(?!-- |\|)\S+)*))");
    const std::regex flag(R"( (--?[a-zA-Z][-a-z]*))");
    std::map<std::string, ProcessResult> helps;
    for (const Page& page : all_pages()) {
        for (const std::string& code : code_in(page)) {
            // These name no command, but a USB product and a target of the build.
            if (code == "hilt virtual board" || code.starts_with("scripts/build")) continue;
            for (auto match = std::sregex_iterator(code.begin(), code.end(), call); match != std::sregex_iterator();
                 ++match) {
                const std::string name = (*match)[1];
                CAPTURE(page.path, code);
                if (!helps.contains(name)) {
                    std::vector<std::string> words = captures(name, std::regex(R"((\S+))"));
                    words.emplace_back("--help");
                    helps[name] = workspace.hilt(words);
                }
                CHECK(helps[name].ok());
                for (const std::string& given : captures((*match)[2], flag)) {
                    CHECK_THAT(helps[name].output,
                               ContainsSubstring(" " + given + " ") || ContainsSubstring(" " + given + ","));
                }
            }
        }
    }
    CHECK(helps.size() > 15);
}

TEST_CASE("a reader notices a wrong status, a wrong line, lines out of order and a missing mark") {
    const auto fault_in = [](const std::string& commands) {
        return Reader().follow(
            parse_page("page.md", "Save this as\n`a b`:\n\n```\n1 (one)\n2\n```\n\n```console\n" + commands + "```\n"));
    };
    CHECK(fault_in("$ cd examples\n$ cat \\\n  '../a b'\n1 (o...\n...\n2\n$ false  # exits with status 1\n").empty());
    CHECK_THAT(fault_in("$ echo sudo\n"), ContainsSubstring("must be marked"));
    CHECK_THAT(fault_in("$ echo hilt run --target board\n"), ContainsSubstring("must be marked"));
    CHECK_THAT(fault_in("$ false\n"), ContainsSubstring("exited with 1"));
    CHECK_THAT(fault_in("$ true  # exits with status 1\n"), ContainsSubstring("exited with 0"));
    CHECK_THAT(fault_in("$ cat 'a b'\n1\n"), ContainsSubstring("did not print: 1"));
    CHECK_THAT(fault_in("$ cat 'a b'\n2\n1 (one)\n"), ContainsSubstring("did not print: 1 (one)"));
}

}  // namespace
}  // namespace hilt::testing
