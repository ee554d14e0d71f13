#include "tests/boards/board_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Words memory() {
    const fs::path project = source_folder() / "examples/memory/hilt.toml";
    return Words{"classes", "--project", project, "--out", "hilt-out", "--length", "2"} + on_board();
}

}  // namespace

TEST_CASE("the memory's class sequences pass on a board, back to back", "[slow]") {
    if (passed_on_virtual_board()) return;
    const User user;
    user.type(memory());
    const Json report = user.report();
    CHECK(report["summary"]["verdict"] == "passed");
    CHECK(report["classes"]["sequences"] == 54 * 54);
    CHECK(report["board"]["restarts"] == 0);
    CHECK(report["board"]["compared_bits"] > 54 * 54 * 3 * 9);
}

TEST_CASE("a wrong response in a class sequence fails the run, though the board does not repeat it", "[slow]") {
    if (passed_on_virtual_board({"flip-output:1"})) return;
    const User user;
    user.type(memory(), 1);
    const Json report = user.report();
    REQUIRE(report["failures"].size() == 1);
    CHECK(report["mismatches"][0]["step"] == 1);
    CHECK(report["board"]["matches_simulation"] == false);
}

TEST_CASE("a board that is unplugged among the class sequences leaves the run incomplete", "[slow]") {
    if (passed_on_virtual_board({"unplug:20000"})) return;
    const User user;
    CHECK_THAT(user.type(memory(), 3), ContainsSubstring("stopped by the board") && ContainsSubstring("INCOMPLETE"));
    CHECK(user.report()["classes"]["sequences"] < 54 * 54);
}
