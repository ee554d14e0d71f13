#include "tests/support/virtual_board.hpp"

#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {

bool passed_on_virtual_board(const std::vector<std::string>& faults) {
    constexpr const char* marker = "HILT_TEST_HAS_BOARD";
    if (std::getenv(marker) != nullptr) return false;
    std::string name;
    for (const char letter : Catch::getResultCapture().getCurrentTestName()) {
        name += letter == ',' ? std::string("\\,") : std::string(1, letter);
    }
    Command command{.arguments = {hilt_program().string(), "virtual-board", "--board", "icebreaker"},
                    .environment = {{marker, "1"}}};
    for (const std::string& fault : faults) command.arguments.insert(command.arguments.end(), {"--fault", fault});
    command.arguments.insert(command.arguments.end(), {"--", fs::read_symlink("/proc/self/exe").string(), name});
    const ProcessResult result = run_process(command);
    INFO(result.output);
    REQUIRE(result.ok());
    REQUIRE(result.output.find("All tests passed") != std::string::npos);
    return true;
}

}  // namespace hilt::testing
