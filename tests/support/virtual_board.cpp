#include "tests/support/virtual_board.hpp"

#include <cstdlib>
#include <stdexcept>

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

constexpr const char* board_variable = "HILT_TEST_BOARD";

}  // namespace

std::string small_board() {
    return source_folder() / "tests/support/small-board.toml";
}

bool passed_on_virtual_board(const std::vector<std::string>& faults, const std::vector<std::string>& boards) {
    if (std::getenv(board_variable) != nullptr) return false;
    std::string name;
    for (const char letter : Catch::getResultCapture().getCurrentTestName()) {
        name += letter == ',' ? std::string("\\,") : std::string(1, letter);
    }
    for (const std::string& board : boards) {
        const Workspace work;
        Command command{.arguments = {hilt_program().string(), "virtual-board", "--board", board},
                        .environment = {{board_variable, board}, {"HILT_VIRTUAL_STATS", work.path() / "stats.json"}}};
        for (const std::string& fault : faults) command.arguments.insert(command.arguments.end(), {"--fault", fault});
        command.arguments.insert(command.arguments.end(), {"--", fs::read_symlink("/proc/self/exe").string(), name});
        const ProcessResult result = run_process(command);
        INFO("on " << board << ", exit status " << result.exit_code << ":\n" << result.output);
        CHECK(result.ok());
        CHECK(result.output.find("All tests passed") != std::string::npos);
        // A chip that gives up leaves the bus, which a test that expects a failure would take for its own fault.
        CHECK_THAT(work.read("stats.json"), Catch::Matchers::ContainsSubstring(R"("chip_errors": 0)"));
    }
    return true;
}

std::string virtual_board_name() {
    const char* board = std::getenv(board_variable);
    if (board == nullptr) throw std::logic_error("this process has no virtual board");
    return board;
}

std::vector<std::string> every_link() {
    return {small_board(), "glasgow", (source_folder() / "examples/boards/ft232h-fifo.toml").string()};
}

}  // namespace hilt::testing
