#include "hil/bitstream/toolchain.hpp"

#include <algorithm>
#include <span>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

std::string how_to_install(Tool tool) {
    switch (tool) {
        case Tool::nextpnr:
            return "install the Debian package nextpnr-ice40";
        case Tool::icepack:
            return "install the Debian package fpga-icestorm";
        case Tool::loader:
            return "install the Debian package openfpgaloader";
        default:
            return "run scripts/setup, or set HILT_ENV to the prefix that it made";
    }
}

}  // namespace

void require_tool(Tool tool) {
    const fs::path path = tool_path(tool);
    std::error_code ignored;
    if (!path.is_absolute() || !fs::exists(path, ignored)) {
        throw tool_error("missing-tool"_name, fmt::format("{} is not installed", path.filename().string()),
                         how_to_install(tool));
    }
}

ProcessResult run_tool(Tool tool, std::vector<std::string> arguments, const fs::path& folder,
                       const Deadline& deadline) {
    require_tool(tool);
    return run_process(tool_command(tool, std::move(arguments), folder), deadline);
}

std::string last_lines(std::string_view output) {
    std::vector<std::string> lines;
    std::istringstream stream{std::string(output)};
    for (std::string line; std::getline(stream, line);) {
        line.erase(0, line.rfind('\r') + 1);
        if (!line.empty()) lines.push_back(std::move(line));
    }
    return fmt::format("{}", fmt::join(std::span(lines).last(std::min<std::size_t>(lines.size(), 12)), "\n"));
}

std::size_t read_count(const fs::path& file) {
    std::size_t count = 0;
    std::istringstream(read_file(file)) >> count;
    return count;
}

}  // namespace hilt
