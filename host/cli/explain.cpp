#include "host/cli/commands.hpp"
#include "host/cli/conduct.hpp"
#include "host/run/neighborhood_session.hpp"

namespace hilt::cli {

ExitStatus explain_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        return run_explained(options, {project.vectors, project.words, project.automaton.get()}, project.question,
                             project.timeout);
    });
}

}  // namespace hilt::cli
