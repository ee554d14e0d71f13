#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "host/app/cli/commands.hpp"
#include "host/app/cli/health.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {

ExitStatus doctor_command(const std::vector<std::string>& words) {
    if (!words.empty())
        throw input_error("bad-usage"_name, {}, "'hilt doctor' takes no arguments",
                          fmt::format("leave out {}", excerpt(words.front())));
    fmt::print("hilt {}\n", hilt_version());
    const std::vector<Check> checks = check_health();
    for (const Check& check : checks) {
        fmt::print("{:<8}{:<11}{}{}\n", check.problem ? (check.is_optional ? "missing" : "FAILED") : "ok", check.name,
                   printable(check.path.string()), check.version.empty() ? "" : ": " + printable(check.version));
    }
    ExitStatus status = ExitStatus::passed;
    for (const Check& check : checks) {
        if (!check.problem) continue;
        print_message(to_text(*check.problem, check.is_optional ? "warning" : "error"));
        if (!check.is_optional) status = ExitStatus::tool_failed;
    }
    return status;
}

}  // namespace hilt::cli
