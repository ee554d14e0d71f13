#include "host/app/cli/health.hpp"

#include <functional>
#include <utility>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"
#include "host/model/text/names.hpp"
#include "sim/systemc/systemc_target.hpp"

namespace hilt::cli {
namespace {

constexpr const char* restore_tools =
    "install hilt again, run scripts/setup in its checkout, or set HILT_ENV to a prefix made from its environment.yml";

/// The first line that the command prints. Throws a tool error if it fails.
std::string first_line(const Command& command) {
    const ProcessResult result = run_process(command, Deadline(Deadline::Seconds(120)));
    if (!result.ok()) {
        const std::string how = result.expired       ? "did not finish"
                                : result.signal != 0 ? fmt::format("ended with signal {}", result.signal)
                                                     : fmt::format("exited with status {}", result.exit_code);
        throw tool_error("tool-failed"_name, fmt::format("'{}' {}", command.arguments.front(), how), "", result.output);
    }
    const std::string_view output = trimmed(result.output);
    return std::string(output.substr(0, output.find('\n')));
}

Check attempt(Check check, std::string hint, const std::function<void(Check&)>& probe) {
    try {
        probe(check);
    } catch (const Error& error) {
        check.problem = error.diagnostic();
        check.problem->hint = std::move(hint);
    }
    return check;
}

Check check_tool(std::string name, Tool tool, const std::vector<std::string>& arguments) {
    return attempt({std::move(name), tool_path(tool)}, restore_tools, [&](Check& check) {
        check.version = first_line(tool_command(tool, arguments));
        // What follows the number says how the tool was built.
        check.version = check.version.substr(0, check.version.find(" ("));
        if (tool == Tool::verilator) read_file(verilator_root() / "include" / "verilated.h");
    });
}

Check check_board_tool(std::string name, Tool tool, const std::string& version_flag,
                       std::string hint = "only boards need it; scripts/setup installs it") {
    const auto probe = [&](Check& check) {
        // icepack has no version, and fails when it shows its usage.
        const std::string output =
            run_process(tool_command(tool, {version_flag}), Deadline(Deadline::Seconds(120))).output;
        if (tool != Tool::icepack) check.version = output.substr(0, output.find('\n'));
    };
    return attempt({.name = std::move(name), .path = tool_path(tool), .is_optional = true}, std::move(hint), probe);
}

void probe_compiler(Check& check) {
    check.version = first_line(tool_command(Tool::compiler, {"--version"}));
    const ScratchFolder scratch;
    write_file(scratch.path() / "probe.cpp", "#include <bit>\nint main() { return std::popcount(0U); }\n");
    first_line(tool_command(Tool::compiler, {"-std=c++20", "probe.cpp", "-o", "probe"}, scratch.path()));
    first_line({.arguments = {(scratch.path() / "probe").string()}});
}

void probe_systemc(Check& check) {
    check.path = find_systemc();
}

void probe_cache(Check& check) {
    check.path = cache_folder();
    const ScratchFolder scratch(check.path);
    write_file(scratch.path() / "probe", "probe");
}

}  // namespace

std::vector<Check> check_health() {
    return {check_tool("verilator", Tool::verilator, {"--version"}),
            check_tool("yosys", Tool::yosys, {"-V"}),
            check_tool("abc", Tool::abc, {"-s", "-q", "version"}),
            attempt({"compiler", tool_path(Tool::compiler)},
                    "install g++ 12 or later, or set HILT_CXX to the full path of a C++20 compiler", probe_compiler),
            attempt({"cache"}, "set HILT_CACHE to a folder that you can write to", probe_cache),
            attempt({.name = "systemc", .is_optional = true},
                    "only --target systemc and SystemC models need it; scripts/setup installs it (libsystemc-dev)",
                    probe_systemc),
            check_board_tool("nextpnr", Tool::nextpnr, "--version"),
            check_board_tool("icepack", Tool::icepack, "-h"),
            check_board_tool("loader", Tool::loader, "--Version",
                             "only boards with an FTDI chip need it; scripts/setup installs it")};
}

}  // namespace hilt::cli
