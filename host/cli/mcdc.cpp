#include "host/cli/commands.hpp"
#include "host/cli/conduct.hpp"
#include "host/cli/interrupt.hpp"

namespace hilt::cli {

ExitStatus mcdc_command(const Project& project) {
    if (project.prints_intrepyd && !project.diagram)
        throw input_error({}, "intrepyd's format is for diagrams, and this design is none", "leave out --format");
    const SearchLimits limits{.seed = project.seed, .timeout = project.timeout, .interrupt = &catch_interrupt()};
    return conduct(project, [&](const SessionOptions& options) { return run_mcdc(options, limits); });
}

}  // namespace hilt::cli
