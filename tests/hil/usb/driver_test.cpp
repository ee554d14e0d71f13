// The real driver and libusb, in a program of their own, against the emulated chip.

#include <chrono>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/sim/virtual_board/stand_in/stand_in.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;
using emulator::Testbed;
using testing::complementing_board;

ProcessResult client(const Testbed& testbed, std::vector<std::string> words) {
    words.insert(words.begin(), HILT_USB_CLIENT);
    return run_process(testing::on_testbed(testbed, words));
}

std::string failure_of(const ProcessResult& result) {
    CAPTURE(result.output);
    CHECK(result.exit_code == 3);
    return result.output;
}

}  // namespace

TEST_CASE("data crosses both ways, and the kernel gets its driver back") {
    Testbed testbed;
    const auto board = complementing_board();
    testbed.plug_in(board);
    CHECK(client(testbed, {"list"}).output == "2 VIRTUAL1 hilt virtual board true\n");
    CHECK(client(testbed, {"echo", "12000000", "200000"}).output == "intact\n");
    CHECK(board->statistics().wires.to_board == 200'000);
    CHECK(board->statistics().baud == 12e6);
    CHECK(client(testbed, {"drivers"}).output == "A 1, B 1\n");
}

TEST_CASE("a wrong baud rate garbles the data") {
    Testbed testbed;
    testbed.plug_in(complementing_board());
    CHECK(client(testbed, {"first", "8000000", "500"}).output == "garbled\n");
    CHECK_THAT(failure_of(client(testbed, {"echo", "10000000", "1"})), testing::Diagnoses("[bad-baud-rate] 10000000"));
}

TEST_CASE("no board and two boards have their own messages") {
    Testbed testbed;
    CHECK_THAT(failure_of(client(testbed, {"choose", ""})), testing::Diagnoses("[no-board]"));
    testbed.plug_in(complementing_board({}, "LEFT"));
    testbed.plug_in(complementing_board({}, "RIGHT"));
    CHECK_THAT(failure_of(client(testbed, {"choose", ""})),
               testing::Diagnoses("[several-boards] 2 boards") && ContainsSubstring("--serial") &&
                   ContainsSubstring("serial LEFT") && ContainsSubstring("serial RIGHT"));
    CHECK(client(testbed, {"choose", "RIGHT"}).output == "3\n");
    CHECK_THAT(failure_of(client(testbed, {"choose", "MIDDLE"})), testing::Diagnoses("[no-board] 'MIDDLE'"));
}

TEST_CASE("without permission a board is listed, and opening it points to the udev rule") {
    Testbed testbed;
    fs::permissions(testbed.plug_in(complementing_board()), fs::perms::none);
    CHECK_THAT(client(testbed, {"list"}).output, ContainsSubstring("VIRTUAL1"));
    CHECK_THAT(failure_of(client(testbed, {"echo", "12000000", "1"})),
               testing::Diagnoses("[no-permission]") && ContainsSubstring("hilt board list --udev"));
}

TEST_CASE("an interface is busy until its holder is killed") {
    const testing::Workspace workspace;
    Testbed testbed;
    testbed.plug_in(complementing_board());
    const fs::path ready = workspace.path() / "ready";
    Process holder(testing::on_testbed(testbed, {HILT_USB_CLIENT, "hold", ready}));
    while (!fs::exists(ready)) REQUIRE_FALSE(holder.wait(Deadline(std::chrono::milliseconds(10))));
    CHECK_THAT(failure_of(client(testbed, {"echo", "12000000", "1"})), testing::Diagnoses("[board-busy]"));
    holder.stop();
    CHECK(client(testbed, {"echo", "12000000", "5000"}).output == "intact\n");
}

TEST_CASE("an unplug ends a wait that has no limit") {
    Testbed testbed;
    testbed.plug_in(complementing_board({"unplug:3000"}));
    CHECK_THAT(failure_of(client(testbed, {"echo", "12000000", "50000"})), testing::Diagnoses("[unplugged]"));
    CHECK(client(testbed, {"list"}).output.empty());
}

TEST_CASE("a link to a stalled board closes with its transfers still waiting") {
    Testbed testbed;
    const auto board = complementing_board({"stall:100"});
    testbed.plug_in(board);
    for (int run = 0; run < 2; ++run) CHECK(client(testbed, {"flood", "100000"}).ok());
    CHECK(board->statistics().wires.to_board <= 100);
    CHECK(client(testbed, {"drivers"}).output == "A 1, B 1\n");
}

}  // namespace hilt
