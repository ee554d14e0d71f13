#include "tests/boards/board_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Words even_binary() {
    return {"relations", source_folder() / "tests/host/generate/relations/even_binary.mrdsl", "--regex", "(0|1)*0"};
}

}  // namespace

TEST_CASE("relations hold on a board in the same cases as in simulation", "[slow]") {
    if (passed_on_virtual_board()) return;
    const User user;
    user.type(even_binary());
    const Json simulated = user.report()["relations"];
    user.type(even_binary() + on_board());
    const Json report = user.report();
    CHECK(report["relations"] == simulated);
    CHECK(report["board"]["compared_bits"] > 5000);
}

TEST_CASE("no relation holds if the board is unplugged", "[slow]") {
    if (passed_on_virtual_board({"unplug:20000"})) return;
    const User user;
    CHECK_THAT(user.type(even_binary() + on_board(), 3), ContainsSubstring("INCOMPLETE"));
    const Json results = user.report()["relations"];
    REQUIRE(results.size() == 4);
    for (const Json& result : results) CHECK(result["status"] == "incomplete");
}
