// The matrix: each thing that depends on the link, on each kind of link, with one design.

#include "tests/boards/accumulator.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a test that needs power-up gets a restart, and every response arrives", "[slow]") {
    if (passed_on_virtual_board({}, every_link())) return;
    const Accumulator user;
    user.write_tests_with_one_restart();
    CHECK_THAT(user.run(), ContainsSubstring("PASSED"));
    const Json board = user.report()["board"];
    CHECK(board["restarts"] == 1);
    CHECK(board["matches_simulation"] == true);
}

TEST_CASE("bytes that are corrupted or lost are recovered from, and counted", "[slow]") {
    if (passed_on_virtual_board({"corrupt:0.002", "drop:0.002"}, every_link())) return;
    const Accumulator user;
    user.write_tests(3, 2000);
    CHECK_THAT(user.run(), ContainsSubstring("recovered from"));
    const Json report = user.report();
    CHECK(report["summary"]["checked_bits"] == 3 * 1999 * 14);
    CHECK(report["summary"]["verdict"] == "passed");
    CHECK(report["board"]["link"]["damaged_frames"] > 10);
}

namespace {

void check_early_end() {
    const Accumulator user;
    user.write_tests(10, 2000);
    CHECK_THAT(user.run(3), ContainsSubstring("INCOMPLETE"));
    const Json report = user.report();
    CHECK(report["summary"]["verdict"] == "incomplete");
    CHECK(report["board"]["tests"].front()["finished"] == true);
    CHECK(report["board"]["tests"].back()["finished"] == false);
    CHECK(report["board"]["matches_simulation"] == false);
    CHECK(report["mismatches"].empty());
}

}  // namespace

TEST_CASE("an unplugged board ends the run with the finished tests written", "[slow]") {
    if (!passed_on_virtual_board({"unplug:50000"}, every_link())) check_early_end();
}

TEST_CASE("a silent board ends the run with the finished tests written", "[slow]") {
    if (!passed_on_virtual_board({"stall:50000"}, every_link())) check_early_end();
}

TEST_CASE("a run that is killed half-way leaves the board usable", "[slow]") {
    if (passed_on_virtual_board({}, every_link())) return;
    const Accumulator user;
    user.write_tests(2, 100);
    user.run();
    // The end of the first block shows that the long test is under way. Each step of that has a new response, which
    // keeps the link busy for many seconds.
    user.write("tests.csv",
               "test,repeat,rst,keep,value,total\n"
               "short,1,1,0,0,x\n,1,0,0,0,0\n"
               "long,1,1,0,0,x\n,1000000,0,0,1,x\n,1,0,0,0,576\n");
    Process victim({.arguments = Words{hilt_program().string()} + Accumulator::arguments(), .folder = user.path()});
    while (victim.output().find("running on the board") == std::string::npos)
        REQUIRE_FALSE(victim.wait(Deadline(Deadline::Seconds(0.1))));
    REQUIRE_FALSE(victim.wait(Deadline(Deadline::Seconds(0.2))));
    // A kill in the middle of a restart would leave the FPGA empty. The only one came at the start of the long test.
    CHECK_THAT(victim.stop().output, ContainsSubstring("2 tests will need 1 restart "));

    user.write_tests(2, 100);
    CHECK_THAT(user.run(), ContainsSubstring("PASSED"));
    CHECK(user.report()["board"]["programmed"] == false);
}
