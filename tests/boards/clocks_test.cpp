#include <random>

#include <fmt/format.h>

#include "tests/boards/board_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// A free clock `a`, and two with a ratio, of which `slow` is toggled. Only ticks of `a` and `fast` together swap.
constexpr std::string_view three_clocks =
    R"(module m(input a, fast, slow, rst, d, output reg x, y, rose, fell, output pin);
    always @(posedge a or posedge rst) if (rst) x <= 0; else x <= y;
    always @(posedge fast or posedge rst) if (rst) y <= 1; else y <= x ^ d;
    always @(posedge slow or posedge rst) if (rst) rose <= 0; else if (d && y) rose <= !rose;
    always @(negedge slow or posedge rst) if (rst) fell <= 0; else fell <= rose || (x && !y);
    assign pin = slow ? rose : fell;
endmodule
)";

/// One clock, through a gate, and eight bits of input beside its rest bit.
constexpr std::string_view gated_clock = R"(module m(input clk, rst, on, input [5:0] d, output reg [5:0] q);
    reg open;
    reg [5:0] early;
    always_latch if (!clk) open = on || d[0];
    wire gated = clk && open;
    always @(posedge clk or posedge rst) if (rst) early <= 0; else early <= d;
    always @(posedge gated or posedge rst) if (rst) q <= 0; else if (d[1]) q <= q + early;
endmodule
)";

/// Runs the tests in simulation, and then with probes on the virtual board that `around` starts.
void check_clocks_on_board(std::string_view design, const Words& options, const std::string& tests,
                           const Words& around) {
    const User user;
    user.write("m.sv", design);
    user.write("tests.csv", tests);
    const Words run = Words{"run", "m.sv", "--vectors", "tests.csv"} + options;
    user.type(run);
    const Json simulated = user.report();

    const Words board{"--target", "board", "--board", small_board(), "--probes"};
    user.type(around + Words{"--", hilt_program()} + run + board);
    const Json report = user.report();
    CHECK(report["board"]["matches_simulation"] == true);
    CHECK(report["board"]["compared_bits"] > 500);
    CHECK(report["board"]["coverage_from"] == "board");
    CHECK(report["board"]["restarts"] == 0);
    CHECK(coverage_in(report) == coverage_in(simulated));
    user.type({"check", "hilt-out"});
}

}  // namespace

TEST_CASE("free, related and toggled clocks tick on a board as in simulation, and start afresh in each test",
          "[slow]") {
    // The tests end at every place in the table, and so at both levels.
    const Words table{"fast slow+", "fast", "slow-", "fast", "fast slow+", "fast", "slow-", "fast"};
    std::mt19937 random(3);
    std::string tests = "test,clocks,rst,d\n";
    for (std::size_t test = 0; test < 8; ++test) {
        for (std::size_t place = 0; place < 20 + test;) {
            const bool is_reset = place < 4;
            std::string clocks = is_reset || random() % 2 == 0 ? "a " : "";
            if (is_reset || random() % 4 != 0) clocks += table[place++ % table.size()];
            tests += fmt::format("t{},{},{:d},{}\n", test, clocks.empty() ? "-" : clocks, is_reset, random() % 2);
        }
    }
    check_clocks_on_board(three_clocks, {"--clock", "fast:2", "--clock", "slow:6"}, tests,
                          {"virtual-board", "--board", small_board(), "--bitstream-level"});
}

TEST_CASE("a gated clock is an enable on a board, and a step may have no tick", "[slow]") {
    std::mt19937 random(4);
    std::string tests = "clocks,rst,on,d,repeat\nclk,1,0,0,1\n";
    for (int row = 0; row < 80; ++row) {
        tests += fmt::format("{},{:d},{},{},{}\n", random() % 4 == 0 ? "-" : "clk", random() % 16 == 0, random() % 2,
                             random() % 64, random() % 8 == 0 ? 20 : 1);
    }
    check_clocks_on_board(gated_clock, {}, tests, {"virtual-board", "--board", small_board()});
}
