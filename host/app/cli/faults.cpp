#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/app/jobs/fault_jobs.hpp"

namespace hilt::cli {

ExitStatus mutate_command(const Project& project) {
    const SearchLimits limits{.seed = project.seed, .timeout = project.timeout};
    return conduct(project, [&](const SessionOptions& options) {
        return run_mutation(options, project.vectors, project.kill, limits);
    });
}

ExitStatus influence_command(const Project& project) {
    if (project.vectors.empty() || project.question.step || !project.question.ports.empty())
        throw input_error({}, "--influence is about whole tests from a vector file",
                          "give --vectors, and leave out --word, --step and --port");
    const SearchLimits limits{.seed = project.seed, .timeout = project.timeout};
    return conduct(project, [&](const SessionOptions& options) {
        return run_influence(options, project.vectors, project.question.test, limits);
    });
}

}  // namespace hilt::cli
