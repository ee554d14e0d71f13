#include "host/cli/commands.hpp"

namespace hilt::cli {

ExitStatus measure_command(const Project&) {
    throw tool_error("this command is not built yet", "");
}

}  // namespace hilt::cli
