#include "host/cli/commands.hpp"

namespace hilt::cli {

ExitStatus check_command(const std::vector<std::string>&) {
    throw tool_error("this command is not built yet", "");
}

}  // namespace hilt::cli
