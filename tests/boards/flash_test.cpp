// The real openFPGALoader and an emulated flash. tests/hil/bitstream has the many cases.

#include <cstdlib>

#include "tests/boards/accumulator.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a run saves the flash before it overwrites it, and restore puts it back", "[slow]") {
    if (passed_on_virtual_board({}, {"icestick"})) return;
    const Accumulator user;
    user.write_tests(1, 4);
    const fs::path copies = user.path() / "data/flash";
    setenv("HILT_DATA", copies.parent_path().c_str(), 1);
    const Words restore{"board", "restore", "--board", "icestick"};
    CHECK_THAT(user.type(restore, 2), Diagnoses("[no-saved-flash]"));
    user.write("mine.bin", "the user's own");
    user.type(restore + Words{"mine.bin"});
    fs::remove_all(copies);

    user.write("data/flash", "in the way");
    CHECK_THAT(user.run(3), ContainsSubstring("overwrites no flash") && ContainsSubstring("HILT_DATA"));
    fs::remove(copies);

    const std::string said = user.run(0, {"--quiet"});
    const fs::path copy = fs::directory_iterator(copies)->path();
    CHECK_THAT(said, ContainsSubstring(copy.string()));
    CHECK((read_file(copy) == "the user's own" + std::string(65536 - 14, '\xff')));
    CHECK_THAT(user.type(restore), ContainsSubstring(copy.string()) && ContainsSubstring("restored"));
    CHECK_THAT(user.type(restore), ContainsSubstring("already held"));
}

TEST_CASE("an iCEBreaker is not taken for an iCEstick, and nothing reaches it") {
    const Accumulator user;
    user.write_tests(1, 4);
    const auto under_icebreaker = [&](const Words& words) {
        return run_process(
            {Words{hilt_program(), "virtual-board", "--board", "icebreaker", "--", hilt_program()} + words,
             user.path(),
             {{"HILT_VIRTUAL_STATS", "stats.json"}}});
    };
    for (const Words& command : {Words{"run", "sum.sv", "--vectors", "tests.csv", "--target", "board"},
                                 Words{"board", "selftest", "--serial", "VIRTUAL1"}, Words{"board", "restore"}}) {
        const ProcessResult result = under_icebreaker(command + Words{"--board", "icestick"});
        CHECK(result.exit_code == 3);
        CHECK_THAT(result.output, Diagnoses("[no-board]") && ContainsSubstring("iCEBreaker"));
        const Json statistics = Json::parse(user.read("stats.json"));
        CHECK(statistics.at("flash_erases") == 0);
        CHECK(statistics.at("bytes_to_board") == 0);
    }
    const std::string list = under_icebreaker({"board", "list"}).output;
    CHECK(list.find("VIRTUAL1") > list.find("icebreaker"));
    CHECK(list.rfind("VIRTUAL1") < list.find("icestick"));
}
