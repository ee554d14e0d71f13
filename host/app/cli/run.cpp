#include <algorithm>

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/app/jobs/neighborhood.hpp"

namespace hilt::cli {

ExitStatus run_command(const Project& project) {
    if (!project.words.empty() && !project.automaton)
        throw input_error({}, "words are for automata, and this design is none", "give its tests with --vectors");
    return conduct(project, [&](const SessionOptions& options) {
        if (project.vary_free > 0) {
            return run_varied(options, {project.vectors, project.words, project.automaton.get()}, project.vary_free,
                              {project.seed, project.timeout});
        }
        const bool keeps_rows = std::ranges::count(project.exports, exports::Format::testbench) != 0;
        return project.words.empty() ? run_vectors(options, project.vectors, project.timeout, keeps_rows)
                                     : run_words(options, *project.automaton, project.words, project.timeout);
    });
}

}  // namespace hilt::cli
