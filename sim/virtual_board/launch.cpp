#include "sim/virtual_board/launch.hpp"

#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/error.hpp"
#include "hil/core/process.hpp"
#include "sim/virtual_board/faults.hpp"
#include "sim/virtual_board/foreground.hpp"

namespace hilt {
namespace {

/// Why the board cannot be emulated. Empty if it can.
std::string_view obstacle(const Board& board) {
    const UsbLink& usb = board.usb;
    const bool is_ft2232h = usb.vendor == 0x0403 && usb.product == 0x6010;
    const bool is_ft232h = usb.vendor == 0x0403 && usb.product == 0x6014;
    if (!board.is_ice40()) return "its FPGA is not an iCE40";
    if (board.loader_is_separate) return "its programmer is a second USB device, which is not emulated";
    if (usb.kind == LinkKind::uart && (!is_ft2232h || usb.channel != 1))
        return "its UART is not channel B of an FT2232H";
    if (usb.kind == LinkKind::ft245 && !is_ft2232h && !is_ft232h) return "its FIFO is not an FT232H's or an FT2232H's";
    return {};
}

Error refusal(const Board& board) {
    std::vector<std::string> names;
    for (const Board& other : built_in_boards()) {
        if (obstacle(other).empty()) names.push_back(other.name);
    }
    return input_error("cannot-emulate"_name, {}, fmt::format("cannot emulate '{}': {}", board.name, obstacle(board)),
                       fmt::format("choose one of {}", fmt::join(names, ", ")));
}

/// The emulator is a program of its own so that hilt starts where umockdev is missing.
fs::path find_emulator() {
    const fs::path built = HILT_EMULATOR;
    std::error_code ignored;
    fs::path program = fs::read_symlink("/proc/self/exe", ignored).parent_path() / built.filename();
    if (!fs::exists(program, ignored)) program = built;
    if (!fs::exists(program, ignored)) {
        throw tool_error("missing-tool"_name, fmt::format("the program '{}' is missing", built.filename().string()),
                         "build it, and keep it in the same folder as hilt");
    }
    // Otherwise a library that does not load would look like the command's own exit status.
    if (const ProcessResult trial = run_process({.arguments = {program, "--check"}}); !trial.ok()) {
        throw tool_error("cannot-start"_name, "the virtual board cannot start",
                         "install umockdev, as scripts/setup does", trial.output);
    }
    return program;
}

}  // namespace

Board load_emulated_board(const std::string& name_or_path) {
    Board board = load_board(name_or_path);
    if (!obstacle(board).empty()) throw refusal(board);
    return board;
}

int run_virtual_board(const std::string& board, const std::vector<std::string>& faults, std::uint64_t seed,
                      const std::vector<std::string>& command, Level level) {
    load_emulated_board(board);
    emulator::parse_faults(faults);
    if (command.empty()) {
        throw input_error("bad-usage"_name, {}, "there is no command to run with the virtual board",
                          "put one after --, as in: hilt virtual-board --board icebreaker -- hilt board list");
    }
    std::vector<std::string> arguments{find_emulator(), board, fmt::to_string(seed)};
    if (level == Level::bitstream) arguments.emplace_back(bitstream_level_flag);
    arguments.insert(arguments.end(), faults.begin(), faults.end());
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), command.begin(), command.end());
    const emulator::Ending ending = emulator::run_in_foreground(arguments, emulator::abandon_signal);
    // The emulator turns the command's signal into an exit status, so this one struck the emulator itself.
    if (ending.crash_signal == 0) return ending.status;
    throw tool_error("emulator-crashed"_name,
                     fmt::format("the virtual board was ended by signal {} ({})", ending.crash_signal,
                                 strsignal(ending.crash_signal)),
                     "unless it was killed or ran out of memory, this is a bug in hilt: please report it");
}

}  // namespace hilt
