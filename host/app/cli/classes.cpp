#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/evidence/views/class_table.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {

ExitStatus classes_command(const Project& project) {
    if (!project.classify) {
        const SearchLimits limits{.seed = project.seed, .timeout = project.timeout};
        return conduct(project,
                       [&](const SessionOptions& options) { return run_classes(options, project.classes, limits); });
    }
    const Classified found = classify({.design = project.design}, project.classes, *project.classify, project.timeout);
    for (const std::string& line : class_table(found.results)) fmt::print("{}\n", printable(line));
    fmt::print("\nthe vector is in {}, one of {}\n", found.results.classes.front().name,
               counted(found.class_count, "class", "classes"));
    return ExitStatus::passed;
}

}  // namespace hilt::cli
