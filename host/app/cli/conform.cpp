#include "host/app/jobs/conform.hpp"

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"

namespace hilt::cli {

ExitStatus conform_command(const Project& project) {
    const automata::Loaded specification = automata::load(project.conform.specification, project.reading);
    const conform::Job job{specification, project.automaton.get(), project.conform, project.classes};
    return conduct(project, [&](SessionOptions options) {
        options.model.clear();
        return run_conformance(std::move(options), job, {.seed = project.seed, .timeout = project.timeout});
    });
}

}  // namespace hilt::cli
