// What does not depend on the link. Most of it runs on a Glasgow, which is programmed in a fifth of a second.

#include <thread>

#include "tests/boards/accumulator.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a board is programmed once, restarted only when it must be, and refused if it holds another design",
          "[slow]") {
    if (passed_on_virtual_board({}, {"icestick"})) return;
    const Accumulator user;
    user.write_tests_with_one_restart();
    CHECK_THAT(user.run(3, {"--no-program"}), ContainsSubstring("does not answer"));
    CHECK_THAT(user.run(), ContainsSubstring("3 tests will need 1 restart of"));
    CHECK(user.report()["board"]["programmed"] == true);
    CHECK(user.report()["board"]["restarts"] == 1);

    user.run(0, {"--no-program"});
    user.run();
    CHECK(user.report()["board"]["programmed"] == false);
    CHECK_THAT(user.type({"board", "program", "sum.sv", "--board", "icestick"}), ContainsSubstring("already held"));

    const auto before = user.results();
    CHECK_THAT(user.run(3, {"--no-program", "--frequency", "500kHz"}), ContainsSubstring("holds another design"));
    CHECK_THAT(user.run(3, {"--serial", "absent"}), ContainsSubstring("absent"));
    CHECK(user.results() == before);

    user.type({"board", "build", "sum.sv", "--board", "icestick", "--out", "built"});
    user.run(0, {"--bitstream", "built/board/hilt_top.bin"});
    CHECK(user.report()["board"]["programmed"] == true);
    CHECK_THAT(user.run(3, {"--frequency", "500kHz", "--bitstream", "built/board/hilt_top.bin"}),
               ContainsSubstring("after programming, the board holds another design"));
    user.run(0, {"--frequency", "500kHz"});
    CHECK(user.report()["board"]["frequency"] == 5e5);
}

TEST_CASE("a wrong response from the board is a mismatch in that step", "[slow]") {
    if (passed_on_virtual_board({"flip-output:27"}, {"glasgow"})) return;
    const Accumulator user;
    user.write_tests(2, 20);
    user.run(1);
    const Json report = user.report();
    REQUIRE(report["mismatches"].size() == 1);
    CHECK(report["mismatches"][0]["test"] == "t1");
    CHECK(report["mismatches"][0]["step"] == 7);
    CHECK(report["board"]["matches_simulation"] == false);
    CHECK(report["failures"][0]["shrunk"]["steps"] == 8);
}

TEST_CASE("a test that passed in simulation and failed on the board earns nothing in their merge", "[slow]") {
    if (passed_on_virtual_board({"flip-output:7"}, {"glasgow"})) return;
    const Accumulator user;
    user.write_tests(1, 20);
    user.type({"run", "sum.sv", "--vectors", "tests.csv", "--out", "simulated"});
    REQUIRE(Json::parse(user.read("simulated/report.json"))["summary"]["branches"]["covered"] > 0);
    user.run(1);
    user.type({"merge", "simulated", "hilt-out"}, 1);
    CHECK(user.report()["summary"]["tests"] == 1);
    CHECK(user.report()["summary"]["branches"]["covered"] == 0);
    user.type({"check", "hilt-out"});
}

TEST_CASE("a wrong response that no expected value covers differs from the simulation", "[slow]") {
    if (passed_on_virtual_board({"flip-output:2"}, {"glasgow"})) return;
    const Accumulator user;
    user.write("tests.csv", "test,rst,keep,value,total\nt,1,0,0,x\n,0,0,5,0\n,0,0,0,x\n");
    CHECK_THAT(user.run(1), ContainsSubstring("step 2, port total: expected 0x0005 (simulation), actual 0x3ffa"));
}

TEST_CASE("a board's wrong response to a refilled test fails the run", "[slow]") {
    if (passed_on_virtual_board({"flip-output:2"}, {"glasgow"})) return;
    const Accumulator user;
    user.write("tests.csv", "test,rst,keep,value,total\nt,1,0,0,x\n,0,0,5,0\n,0,0,0,5\n");
    CHECK_THAT(user.run(1, {"--vary-free", "4"}), ContainsSubstring("1 of 4 refilled tests gave other results"));
    CHECK(user.report()["vary_free"]["differences"][0]["test"] == "t.free0");
    CHECK(user.report()["vary_free"]["differences"][0]["step"] == 2);
}

TEST_CASE("the self-test passes on a sound board, and the list shows it", "[slow]") {
    if (passed_on_virtual_board()) return;
    const User user;
    CHECK_THAT(user.type({"board", "list"}), ContainsSubstring("virtual"));
    CHECK_THAT(user.type({"board", "selftest", "--board", small_board()}), ContainsSubstring("PASSED: 0 of"));
}

TEST_CASE("the self-test fails on a board that gives one wrong response", "[slow]") {
    if (passed_on_virtual_board({"flip-output:5000"}, {"glasgow"})) return;
    CHECK_THAT(User().type({"board", "selftest", "--board", "glasgow"}, 1), ContainsSubstring("FAILED: 1 of"));
}

TEST_CASE("programs start under the emulator while another thread opens files", "[slow]") {
    if (passed_on_virtual_board()) return;
    const std::jthread opener([](const std::stop_token& stop) {
        while (!stop.stop_requested()) read_file("/dev/null");
    });
    for (int i = 0; i < 300; ++i) REQUIRE(run_process({.arguments = {"true"}, .folder = "/"}).ok());
}

TEST_CASE("board options without the board target, and the reverse, are refused") {
    const User user;
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--board", "icebreaker"}, 2),
               Diagnoses("[stray-option] --target board"));
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--target", "board"}, 2), Diagnoses("[no-board-named] --board"));
    CHECK_THAT(user.type({"board", "build", "counter.sv", "--board", "ulx3s", "--frequency", "fast"}, 2),
               ContainsSubstring("MHz"));
    CHECK_THAT(user.type({"board", "build", "counter.sv", "--board", "ulx3s"}), ContainsSubstring("--bitstream"));
    CHECK_THAT(user.type({"virtual-board", "--board", "icebreaker"}, 2), Diagnoses("[bad-usage] '--'"));
}
