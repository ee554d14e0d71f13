#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/app/cli/interrupt.hpp"
#include "host/app/merge/continuation.hpp"

namespace hilt::cli {

ExitStatus mcdc_command(const Project& project) {
    if (project.prints_intrepyd && !project.diagram)
        throw input_error({}, "intrepyd's format is for diagrams, and this design is none", "leave out --format");
    const SearchLimits limits{.seed = project.seed, .timeout = project.timeout, .interrupt = &catch_interrupt()};
    if (project.results.empty())
        return conduct(project, [&](const SessionOptions& options) { return run_mcdc(options, limits); });
    const ScratchFolder scratch;
    return conduct(project, [&](const SessionOptions& options) {
        return merge::continue_from(project.results, scratch, [&](const Report& earlier) {
            Report report = run_mcdc(options, limits, &earlier);
            report.provenance.options = project.settings;
            report.provenance.seed = project.seed;
            return report;
        });
    });
}

}  // namespace hilt::cli
