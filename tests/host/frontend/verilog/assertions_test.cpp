#include <catch2/catch_test_macros.hpp>

#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {

TEST_CASE("every check that a simulator would run is listed once, with its place") {
    const Source source(R"(`ifdef SYNTHESIS
`define CHECK(x)
`else
`define CHECK(x) assert property (@(posedge clk) x);
`endif
module t(input clk, a, b, output y, z);
    assert property (@(posedge clk) a |-> b) else $fatal(1, "not again");
    cover property (@(posedge clk) a);
    always @(posedge clk) assume (a);
    always @(posedge clk) if (b) $error("b");
    `CHECK(!a)
    // synopsys translate_off
    always_comb assert final (y);
    watcher hidden(a);
    // synopsys translate_on
    if (0) begin always_comb assert (0); end
    inner #(0) one(a, y);
    inner #(1) two(b, z);
    boxed box(a);
endmodule
module inner #(P = 0) (input i, output o);
    assign o = i;
    if (P) always_comb assert (i);
endmodule
module watcher(input i); always_comb assert (!i); endmodule
module added(input i); always_comb assert (i == 1); endmodule
bind inner added extra(i);
module unused(input i); always_comb assert (i); endmodule
module boxed(input i); always_comb assert (i); endmodule
)",
                        {.top = "t", .black_boxes = {"boxed"}});
    Texts found;
    for (const auto& [place, text] : source.table().omissions.assertions)
        found.push_back(std::to_string(place.line) + " " + text);
    CHECK(found == Texts{R"(7 assert property (@(posedge clk) a |-> b) else $fatal(1, "not again");)", "9 assume (a);",
                         R"(10 $error("b");)", "11 `CHECK(!a)", "13 assert final (y);", "23 assert (i);",
                         "25 assert (!i);", "26 assert (i == 1);"});
}

}  // namespace hilt::testing
