#include "hil/bitstream/timing.hpp"

#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

/// On the iCEBreaker a link clock lasts 20.83 ns, and the margin for a clock buffer is 10 ns.
Timing with_path(const std::string& from, const std::string& to, double nanoseconds, bool asynchronous = false) {
    const std::vector<TimedPath> paths{{"posedge link_clk", "posedge link_clk", 10},
                                       {"posedge " + from + "_clk", "posedge " + to + "_clk", nanoseconds}};
    return {load_board("icebreaker"), paths, asynchronous};
}

TEST_CASE("each path of a step has its own number of link clocks") {
    CHECK(with_path("design", "design", 83).least_divider() == 4);
    CHECK(with_path("design", "design", 84).least_divider() == 5);
    CHECK(with_path("design", "link", 73).least_divider() == 4);
    CHECK(with_path("design", "link", 74).least_divider() == 5);
    for (const char* to : {"design", "link"}) {
        CHECK(with_path("launch", to, 52).least_divider() == 4);
        CHECK(with_path("launch", to, 53).least_divider() == 5);
    }
    CHECK(with_path("design", "design", 100).design_fmax(4) == 10e6);
}

TEST_CASE("a path between two of the design's clocks allows for the later of the margin and the real skew") {
    CHECK(with_path("design", "design1", 73).least_divider() == 4);
    CHECK(with_path("design", "design1", 74).least_divider() == 5);
    const std::vector<TimedPath> paths{{"posedge link_clk", "posedge link_clk", 10},
                                       {"posedge design1_clk", "posedge design_clk", 73}};
    CHECK(Timing(load_board("icebreaker"), paths, false, 11).least_divider() == 5);
}

TEST_CASE("an asynchronous reset must reach the outputs in the step that asserts it") {
    CHECK(with_path("design", "link", 42, true).least_divider() == 4);
    CHECK(with_path("design", "link", 43, true).least_divider() == 5);
}

TEST_CASE("the path into the input register counts against the link's clock") {
    CHECK(with_path("link", "launch", 19).link_fmax() == 50e6);
    CHECK(with_path("design", "design", 100).link_fmax() == 100e6);
}

/// On the Glasgow a link clock lasts 10.42 ns, and a clock of the bus 20.83 ns.
Timing with_bus_path(const std::string& from, const std::string& to, double nanoseconds) {
    const std::vector<TimedPath> paths{{"posedge link_clk", "posedge link_clk", 5},
                                       {"posedge bus_clk", "posedge bus_clk", 5},
                                       {from + "_clk", to + "_clk", nanoseconds}};
    return {load_board("glasgow"), paths, false};
}

TEST_CASE("the bus's clock and its crossings each have their limit") {
    struct Case {
        std::string from;
        std::string to;
        double limit;
    };
    for (const auto& [from, to, limit] :
         {Case{"posedge bus", "posedge bus", 18.75}, Case{"negedge bus", "posedge bus", 9.375},
          Case{"posedge link", "posedge bus", 10.42}, Case{"posedge bus", "posedge link", 20.83}}) {
        CAPTURE(from, to);
        CHECK(with_bus_path(from, to, limit - 0.05).harness_share() > 1);
        const Timing slow = with_bus_path(from, to, limit + 0.05);
        CHECK(slow.harness_share() < 1);
        CHECK(slow.table(8).ends_with("too slow"));
        CHECK(slow.least_divider() == 1);
    }
    CHECK(error_from([] { with_bus_path("posedge design", "posedge bus", 1); }).status() == ExitStatus::tool_failed);
    const std::vector<TimedPath> no_bus{{"posedge link_clk", "posedge link_clk", 5}};
    CHECK(error_from([&] { Timing(load_board("glasgow"), no_bus, false); }).status() == ExitStatus::tool_failed);
}

TEST_CASE("a report without the link's clock is not taken for a pass") {
    CHECK(error_from([] { Timing(load_board("icestick"), {}, false); }).status() == ExitStatus::tool_failed);
    CHECK(error_from([] { paths_in("{}"); }).status() == ExitStatus::tool_failed);
}

}  // namespace
}  // namespace hilt::testing
