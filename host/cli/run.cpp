#include "host/cli/commands.hpp"
#include "host/cli/conduct.hpp"

namespace hilt::cli {

ExitStatus run_command(const Project& project) {
    return conduct(
        project, [&](const SessionOptions& options) { return run_vectors(options, project.vectors, project.timeout); });
}

}  // namespace hilt::cli
