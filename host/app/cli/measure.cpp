#include "host/app/measure/measure.hpp"

#include "host/app/cli/commands.hpp"
#include "host/app/cli/conduct.hpp"
#include "host/app/cli/interrupt.hpp"

namespace hilt::cli {

ExitStatus measure_command(const Project& project) {
    const SearchLimits limits{.timeout = project.timeout, .interrupt = &catch_interrupt("stopping the test")};
    return conduct(
        project, [&](const SessionOptions& options) { return measure::run_measure(options, project.measure, limits); });
}

}  // namespace hilt::cli
