// hilt-virtual-board: the program behind `hilt virtual-board`, which has checked the arguments.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "sim/virtual_board/assembly/assembly.hpp"
#include "sim/virtual_board/foreground.hpp"
#include "sim/virtual_board/umockdev/testbed.hpp"

namespace hilt::emulator {
namespace {

int emulate(const std::vector<std::string>& arguments) {
    if (arguments == std::vector<std::string>{"--check"}) return 0;
    if (arguments == std::vector<std::string>{"--help"}) {
        fmt::print(
            "This is the program behind 'hilt virtual-board'. Run it through that command.\n\n"
            "example:\n  hilt virtual-board --board icebreaker -- hilt board list\n");
        return 0;
    }
    const auto dashes = std::ranges::find(arguments, "--");
    if (dashes - arguments.begin() < 2 || arguments.end() - dashes < 2) {
        throw input_error("bad-usage"_name, {},
                          "usage: hilt-virtual-board BOARD SEED [--bitstream-level] [FAULT...] -- COMMAND...",
                          "run it through 'hilt virtual-board'");
    }
    const BoardOptions options = board_options({arguments.begin(), dashes});
    const char* variable = std::getenv("HILT_VIRTUAL_STATS");
    const std::string statistics_file = variable == nullptr ? "" : variable;

    Testbed testbed;
    const Descendants descendants;
    const auto board = std::make_shared<VirtualBoard>(options);
    testbed.plug_in(board);
    const int status = run_in_foreground({dashes + 1, arguments.end()}, SIGKILL, testbed.environment()).status;
    board->power_off();
    Statistics statistics = board->statistics();
    statistics.counts_steps = !is_bitstream_level(arguments);
    if (!statistics_file.empty()) write_file(statistics_file, to_json(statistics));
    return status;
}

}  // namespace
}  // namespace hilt::emulator

int main(int argc, char** argv) {
    try {
        return hilt::emulator::emulate({argv + 1, argv + argc});
    } catch (const hilt::Error& error) {
        fmt::println(stderr, "{}", error.what());
        return static_cast<int>(error.status());
    } catch (const std::exception& error) {
        fmt::println(stderr, "hilt: error: the virtual board failed: {}", error.what());
        return static_cast<int>(hilt::ExitStatus::tool_failed);
    }
}
