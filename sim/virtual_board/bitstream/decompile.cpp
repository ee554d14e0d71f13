// IceStorm's knowledge of the chips is a Python library, so the work is done by the scripts in icestorm/.

#include "sim/virtual_board/bitstream/decompile.hpp"

#include <sstream>

#include <fmt/format.h>

#include "embedded/audit_py.hpp"
#include "embedded/configuration_py.hpp"
#include "embedded/decompile_py.hpp"
#include "embedded/netlist_py.hpp"
#include "embedded/pins_py.hpp"
#include "hil/bitstream/toolchain.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "hil/core/source_set.hpp"
#include "sim/virtual_board/bitstream/commands.hpp"

namespace hilt::emulator {
namespace {

using Words = std::vector<std::string>;

std::vector<SourceFile> scripts() {
    return {{"audit.py", std::string(embedded::audit_py)},
            {"configuration.py", std::string(embedded::configuration_py)},
            {"decompile.py", std::string(embedded::decompile_py)},
            {"netlist.py", std::string(embedded::netlist_py)},
            {"pins.py", std::string(embedded::pins_py)}};
}

fs::path icebox_vlog() {
    const fs::path script = tool_path(Tool::icepack).parent_path() / "icebox_vlog";
    std::error_code ignored;
    if (script.is_absolute() && fs::exists(script, ignored)) return script;
    throw tool_error("missing-tool"_name, "IceStorm's icebox_vlog is not installed",
                     "install the Debian package fpga-icestorm");
}

/// What decompile.py is told of the chip and its pins.
Words board_words(const Board& board, const std::string& die) {
    // A 4k is an 8k whose packages are bonded differently.
    const bool is_4k = die == "8k" && board.fpga.device.ends_with("4k") && !board.fpga.package.ends_with(":4k");
    Words words{board.fpga.package + (is_4k ? ":4k" : ""), "clock_i=" + board.pins.clock};
    if (board.usb.kind == LinkKind::uart) words.insert(words.end(), {"rx_i=" + board.pins.rx, "tx_o=" + board.pins.tx});
    for (const auto& [port, pin] : board.pins.fifo) words.push_back(fmt::format("{}={}", port, pin));
    return words;
}

void run_icestorm(const Commands& commands, const Words& board, const fs::path& folder, const Deadline& deadline) {
    const ScratchFolder work(folder);
    const auto failure = [](std::string_view program, const ProcessResult& result) {
        return tool_error("tool-failed"_name, fmt::format("{} failed on the bitstream", program),
                          "check that IceStorm and Python 3.9 or later work, and the free disk space",
                          last_lines(result.output));
    };
    write_file(work.path() / "image.bin", commands.bytes);
    const ProcessResult unpacked = run_tool(Tool::icepack, {"-u", "image.bin", "image.asc"}, work.path(), deadline);
    if (!unpacked.ok()) throw failure("iceunpack", unpacked);

    for (const SourceFile& script : scripts()) write_file(work.path() / script.name, script.text);
    // icebox_vlog numbers some nets in the order of a set, which the seed fixes.
    Command command{.arguments = {"/usr/bin/env", "python3", "-B", work.path() / "decompile.py", icebox_vlog(),
                                  work.path() / "image.asc"},
                    .folder = folder,
                    .environment = {{"PYTHONHASHSEED", "0"}}};
    command.arguments.insert(command.arguments.end(), board.begin(), board.end());
    if (const ProcessResult result = run_process(command, deadline); !result.ok()) throw failure("icebox_vlog", result);
}

}  // namespace

void require_icestorm() {
    icebox_vlog();
}

Decompiled decompile(const Bytes& bitstream, const Board& board, const Deadline& deadline) {
    const Commands commands = read_commands(bitstream, board.fpga);
    const Words words = board_words(board, commands.die);
    Words key = words;
    key.insert(key.end(), {commands.bytes, tool_stamp(Tool::icepack), sha256_of_file(icebox_vlog())});
    for (const SourceFile& script : scripts()) key.push_back(script.text);
    const fs::path folder =
        cached_build("decompiled", key, [&](const fs::path& entry) { run_icestorm(commands, words, entry, deadline); });

    if (fs::exists(folder / "refusal.txt")) {
        throw input_error(
            "bitstream-refused"_name, {}, "the bitstream " + read_file(folder / "refusal.txt"),
            "check --board and the pin constraints; docs/boards/bitstream-level.md lists what can be simulated");
    }
    Decompiled result{.verilog = read_file(folder / "chip.sv")};
    if (fs::exists(folder / "pll.txt")) {
        PllFields& pll = result.pll.emplace();
        std::istringstream(read_file(folder / "pll.txt")) >> pll.divr >> pll.divf >> pll.divq >> pll.filter_range;
    }
    std::istringstream warnings(read_file(folder / "warnings.txt"));
    for (std::string line; std::getline(warnings, line);) result.warnings.push_back(line);
    return result;
}

}  // namespace hilt::emulator
