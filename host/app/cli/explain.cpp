#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/app/jobs/neighborhood.hpp"

namespace hilt::cli {

ExitStatus explain_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        return run_explained(options, {project.vectors, project.words, project.automaton.get()}, project.question,
                             project.timeout);
    });
}

}  // namespace hilt::cli
