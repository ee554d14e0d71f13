#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/evidence/review/stamping.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {

ExitStatus waive_command(const Project& project) {
    if (project.waivers.empty()) {
        throw input_error("no-waivers"_name, {}, "there are no waivers to stamp",
                          "name their file with --waivers; '--export waivers' on a run drafts one");
    }
    const Stamping done = stamp_waivers(project.waivers, project.design, project.renewals);
    for (const std::string& line : done.lines) fmt::print("{}\n", printable(line));
    fmt::print("{}: {} stamped, {} renewed, {} up to date, {} stale{}\n", printable(project.waivers.string()),
               done.stamped, done.renewed, done.kept, done.stale,
               done.left_out == 0 ? "" : fmt::format(", {} in black boxes", done.left_out));
    return done.stale == 0 ? ExitStatus::passed : ExitStatus::check_failed;
}

}  // namespace hilt::cli
