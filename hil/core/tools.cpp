#include "hil/core/tools.hpp"

#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

namespace hilt {
namespace {

fs::path from_environment(const char* name, const fs::path& fallback) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
}

/// The tools that an installed hilt carries lie beside its libraries. So the loader has found them already, wherever
/// the installation was moved, and also for a user's program that links the library.
fs::path find_prefix() {
    fs::path found = HILT_ENV;
    const auto look = [](dl_phdr_info* library, std::size_t /*size*/, void* result) {
        const fs::path folder = fs::path(library->dlpi_name).parent_path();
        std::error_code ignored;
        if (folder.empty() || !fs::exists(folder / "../hilt-packages.txt", ignored)) return 0;
        *static_cast<fs::path*>(result) = fs::canonical(folder / "..", ignored);
        return 1;
    };
    dl_iterate_phdr(look, &found);
    return found;
}

fs::path prefix() {
    static const fs::path own = find_prefix();
    return fs::absolute(from_environment("HILT_ENV", own));
}

/// The bare name if PATH has no such program.
fs::path on_path(const std::string& name) {
    std::istringstream folders(from_environment("PATH", "/usr/bin").string());
    for (std::string folder; std::getline(folders, folder, ':');) {
        fs::path candidate = fs::absolute(fs::path(folder) / name);
        if (access(candidate.c_str(), X_OK) == 0) return candidate;
    }
    return name;
}

}  // namespace

std::string hilt_version() {
    return HILT_VERSION;
}

fs::path tool_path(Tool tool) {
    switch (tool) {
        case Tool::verilator:
            return prefix() / "bin" / "verilator_bin";
        case Tool::yosys:
            return prefix() / "bin" / "yosys";
        case Tool::abc:
            return prefix() / "bin" / "yosys-abc";
        case Tool::nextpnr:
            return on_path("nextpnr-ice40");
        case Tool::icepack:
            return on_path("icepack");
        case Tool::loader:
            return on_path("openFPGALoader");
        case Tool::compiler:
            break;
    }
    return from_environment("HILT_CXX", access(HILT_CXX, X_OK) == 0 ? fs::path(HILT_CXX) : on_path("g++"));
}

fs::path verilator_root() {
    return prefix() / "share" / "verilator";
}

Command tool_command(Tool tool, std::vector<std::string> arguments, fs::path folder) {
    arguments.insert(arguments.begin(), tool_path(tool).string());
    Command command{.arguments = std::move(arguments), .folder = std::move(folder)};
    command.hides_full_disk = !command.folder.empty() && tool != Tool::compiler && tool != Tool::loader;
    if (tool == Tool::verilator) command.environment.emplace_back("VERILATOR_ROOT", verilator_root().string());
    return command;
}

std::string tool_stamp(Tool tool) {
    const fs::path path = tool_path(tool);
    std::error_code ignored;
    return fmt::format("{} {} {}", path.string(), fs::file_size(path, ignored),
                       fs::last_write_time(path, ignored).time_since_epoch().count());
}

}  // namespace hilt
