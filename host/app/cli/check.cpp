#include "host/check/checker/check.hpp"

#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/app/cli/progress.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {

ExitStatus check_command(const std::vector<std::string>& words) {
    constexpr std::size_t most_listed = 40;
    bool quiet = false;
    std::vector<std::string> folders;
    for (const std::string& word : words) {
        if (word == "-q" || word == "--quiet") {
            quiet = true;
        } else if (word.starts_with('-')) {
            throw input_error("unknown-option"_name, {}, fmt::format("'hilt check' has no option {}", excerpt(word)),
                              "a bundle records all the options of its run");
        } else {
            folders.push_back(word);
        }
    }
    if (folders.size() > 1)
        throw input_error("bad-usage"_name, {}, "'hilt check' takes one folder", "check each in turn, or merge them");

    const fs::path folder = folders.empty() ? "hilt-out" : folders.front();
    const check::Outcome outcome =
        with_progress(quiet, [&](const auto& progress) { return check::check_bundle(folder, progress); });
    const std::size_t problems = outcome.problems.size();
    for (std::size_t i = 0; i < std::min(problems, most_listed); ++i)
        print_message(to_text(outcome.problems[i], "error"));
    if (problems > most_listed) print_message(fmt::format("... and {} more", problems - most_listed));
    if (!quiet) {
        // What holds in a rejected bundle may rest on what does not.
        if (problems == 0) {
            fmt::print("confirmed:\n");
            for (const auto& [topic, text] : outcome.confirmed) fmt::print("  {:<14}{}\n", topic, printable(text));
        }
        fmt::print("not checked:\n");
        for (const std::string& text : outcome.not_checked) fmt::print("  {}\n", printable(text));
        fmt::print("\n");
    }
    if (problems != 0) {
        fmt::print("REJECTED: {} not hold\n", counted(problems, "claim does", "claims do"));
        return ExitStatus::check_failed;
    }
    if (!quiet) fmt::print("CONFIRMED: the report holds, and its verdict is '{}'\n", outcome.verdict);
    return ExitStatus::passed;
}

}  // namespace hilt::cli
