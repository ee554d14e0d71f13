#include "host/app/jobs/relations.hpp"

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"

namespace hilt::cli {

ExitStatus relations_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        return run_relations(options, project.relations, project.automaton.get(),
                             {.seed = project.seed, .timeout = project.timeout});
    });
}

}  // namespace hilt::cli
