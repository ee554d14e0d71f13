#include <cstdio>
#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <sys/utsname.h>

#include "hil/core/tools.hpp"
#include "host/app/cli/commands.hpp"
#include "host/app/cli/health.hpp"
#include "host/check/assess/assessment.hpp"
#include "host/check/assess/cases.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {
namespace {

/// The value of --out, or an empty path without it.
fs::path out_folder(const std::vector<std::string>& words) {
    if (words.empty()) return {};
    constexpr std::string_view joined = "--out=";
    std::string folder;
    if (words.size() == 1 && words[0].starts_with(joined)) folder = words[0].substr(joined.size());
    if (words.size() == 2 && words[0] == "--out" && !words[1].starts_with("--")) folder = words[1];
    if (folder.empty())
        throw input_error("bad-usage"_name, {}, "'hilt assess' takes only --out DIR",
                          "its designs and options are built in");
    // Results that were there before could be taken for this assessment's.
    std::error_code error;
    fs::create_directories(folder, error);
    if (error || !fs::is_empty(folder, error)) {
        throw input_error("bad-out-folder"_name, {},
                          fmt::format("cannot use {}: {}", excerpt(folder), error ? error.message() : "it has files"),
                          "give --out a new or empty folder");
    }
    return folder;
}

/// A line for hilt, the host and each tool that the cases need. Throws a tool error if one does not work.
std::vector<std::string> installation() {
    constexpr std::string_view layout = "{:<11}{}";
    std::vector<std::string> lines{fmt::format(layout, "hilt", hilt_version())};
    if (utsname host{}; uname(&host) == 0)
        lines.push_back(fmt::format(layout, "host", fmt::format("{} {} {}", host.sysname, host.release, host.machine)));
    for (const Check& check : check_health()) {
        if (check.is_optional) continue;
        if (check.problem) throw Error(ExitStatus::tool_failed, *check.problem);
        if (!check.version.empty()) lines.push_back(fmt::format(layout, check.name, check.version));
    }
    return lines;
}

}  // namespace

ExitStatus assess_command(const std::vector<std::string>& words) {
    fs::path folder = out_folder(words);
    std::optional<ScratchFolder> scratch;
    if (folder.empty()) folder = scratch.emplace().path();

    std::string record;
    const auto show = [&](const std::string& line) {
        record += printable(line) + '\n';
        fmt::print("{}\n", printable(line));
        static_cast<void>(std::fflush(stdout));
    };
    for (const std::string& line : installation()) show(line);
    show("");
    const ExitStatus status =
        assess::run_assessment(fs::read_symlink("/proc/self/exe"), assess::built_in_answers(), folder, show);
    write_file(folder / "assessment.txt", record);
    return status;
}

}  // namespace hilt::cli
