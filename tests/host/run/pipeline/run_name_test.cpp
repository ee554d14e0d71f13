#include "host/evidence/bundle/run_name.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace hilt;

TEST_CASE("runs of two bitstreams of one image have two names, so that a merge keeps both") {
    const auto name = [](const BoardRun& board) {
        Report report;
        report.board = board;
        return name_of_run(report);
    };
    const std::string first = name({.image = 1, .bitstream = "aa"});
    CHECK(name({.image = 1, .bitstream = "bb"}) != first);
    CHECK(name({.image = 1, .bitstream = "aa", .damaged_frames = 3}) == first);
}
