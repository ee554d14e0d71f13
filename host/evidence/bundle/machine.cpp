#include "host/evidence/bundle/machine.hpp"

#include <algorithm>

#include <cadical.hpp>
#include <fmt/format.h>
#include <sys/utsname.h>

#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "hil/core/tools.hpp"

namespace hilt {
namespace {

/// Asking takes longer than a small run, so the answer is kept for as long as the program is the same.
std::string version_of(Tool tool, const std::vector<std::string>& arguments) {
    if (std::error_code ignored; !fs::exists(tool_path(tool), ignored)) return "not installed";
    const fs::path entry = cached_build("version", {tool_stamp(tool)}, [&](const fs::path& folder) {
        const ProcessResult result = run_process(tool_command(tool, arguments), Deadline(Deadline::Seconds(120)));
        if (result.signal != 0)
            throw tool_error("tool-failed"_name, fmt::format("'{}' did not give its version", tool_path(tool).string()),
                             "run 'hilt doctor'");
        std::string text = result.output;
        text.erase(0, text.find_first_not_of('\n'));
        text.resize(std::min(text.find('\n'), text.size()));
        text.erase(text.find_last_not_of(' ') + 1);
        // Yosys goes on with the paths and flags of the compiler that built it.
        write_file(folder / "version", tool == Tool::yosys ? text.substr(0, text.find(" (")) : text);
    });
    return read_file(entry / "version");
}

}  // namespace

Facts describe_host() {
    utsname host{};
    uname(&host);
    const auto text = [](const auto& field) { return std::string(std::data(field)); };
    return {{"name", text(host.nodename)},
            {"system", fmt::format("{} {}", text(host.sysname), text(host.release))},
            {"architecture", text(host.machine)}};
}

Facts tool_versions(bool with_board_tools) {
    Facts versions{{"hilt", hilt_version()},
                   {"slang", HILT_SLANG_VERSION},
                   {"cadical", CaDiCaL::Solver::version()},
                   {"yosys", version_of(Tool::yosys, {"-V"})},
                   {"abc", version_of(Tool::abc, {"-s", "-q", "version"})},
                   {"verilator", version_of(Tool::verilator, {"--version"})},
                   {"compiler", version_of(Tool::compiler, {"--version"})}};
    if (with_board_tools) {
        versions.emplace_back("nextpnr", version_of(Tool::nextpnr, {"--version"}));
        versions.emplace_back("openFPGALoader", version_of(Tool::loader, {"--Version"}));
    }
    return versions;
}

}  // namespace hilt
