// Ordinary RTL that Yosys, Verilator or slang cannot take as it is written.

#include <string>
#include <string_view>
#include <vector>

#include "hil/core/tools.hpp"
#include "tests/commands/reading_cases.hpp"
#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

class RtlReader : public User {
public:
    RtlReader() {
        for (const auto& [name, text] : reading_cases) write(name, text);
    }

    /// Requires full closure, with so many conditions covered, and a bundle that the checker confirms.
    void close(std::vector<std::string> arguments, int conditions) const {
        arguments.insert(arguments.begin(), "mcdc");
        arguments.insert(arguments.end(), {"--fail-under", "100"});
        type(arguments);
        CHECK(report().at("summary").at("covered") == conditions);
        type({"check", "hilt-out"});
    }

    /// The same, and the recorded outputs must be those that Icarus gives for the source.
    void close_as_icarus(const std::vector<std::string>& sources, int conditions) const {
        std::vector<std::string> arguments{"--export", "testbench"};
        arguments.insert(arguments.end(), sources.begin(), sources.end());
        close(arguments, conditions);
        Command compile{{"iverilog", "-g2012", "-o", "bench", "hilt-out/testbench.v"}, path()};
        compile.arguments.insert(compile.arguments.end(), sources.begin(), sources.end());
        REQUIRE(run_process(compile).output.find("error") == std::string::npos);
        CHECK_THAT(run_process({{"vvp", "bench"}, path()}).output, ContainsSubstring("no mismatch"));
    }
};

std::string yosys_cells(std::string_view family) {
    return tool_path(Tool::yosys).parent_path().parent_path() / "share/yosys" / family / "cells_sim.v";
}

TEST_CASE("loops and blocks that are left early", "[slow]") {
    const RtlReader user;
    user.close({"while_break.sv"}, 1);
    user.close_as_icarus({"disable.v"}, 1);
}

TEST_CASE("a function that only bounds a loop is no hardware", "[slow]") {
    const RtlReader user;
    user.close({"constant_bound.sv"}, 1);
    CHECK(user.report().at("decisions").size() == 1);
}

TEST_CASE("two blocks that feed each other through a structure", "[slow]") {
    const RtlReader user;
    std::string rows = "op,k,y\n";
    for (int i = 0; i < 512; ++i) {
        const int value = (i % 2 == 0 ? i / 2 : i / 32) % 16;
        rows += std::to_string(value / 2) + (value % 2 == 0 ? ",0," : ",1,") + (value == 5 ? "1\n" : "0\n");
    }
    user.write("all.csv", rows);
    CHECK_THAT(user.type({"run", "struct_two_blocks.sv", "--vectors", "all.csv"}), ContainsSubstring("PASSED"));
}

TEST_CASE("a specify block may break the rules", "[slow]") {
    RtlReader().close({"specify.v", "--no-reset"}, 1);
}

TEST_CASE("the cells of a library run, and are not counted", "[slow]") {
    const RtlReader user;
    user.close({"xilinx_cells.v", "-v", yosys_cells("xilinx")}, 2);
    CHECK(user.report().at("decisions").size() == 1);
    CHECK(user.report().at("summary").at("left_out").at("conditions") > 0);

    user.write("lattice.v", R"(module t(input c, a, b, output y);
  wire n, p, q;
  SB_LUT4 lut(.O(n), .I0(a), .I1(b));
  defparam lut.LUT_INIT = 16'h6666;
  SB_DFF first(.Q(p), .C(c), .D(n));
  FD1S3AX second(.D(p), .CK(c), .Q(q));
  assign y = q && !a;
endmodule
)");
    user.close({"lattice.v", "-v", yosys_cells("ice40"), "-v", yosys_cells("ecp5")}, 2);
    CHECK(user.report().at("decisions").size() == 1);
}

TEST_CASE("defparam sets the parameters of a black box with no source", "[slow]") {
    RtlReader().close({"defparam_black_box.v", "--black-box", "altsyncram"}, 5);
}

TEST_CASE("defparam reaches through generate loops and instances, and wins over the instance", "[slow]") {
    const RtlReader user;
    user.write("d.v", R"(module leaf #(parameter W = 4, K = 0) (input [3:0] a, output [3:0] y);
  assign y = a[W-1:0] + K;
endmodule
module middle #(parameter P = 0) (input [3:0] a, output [3:0] y);
  leaf #(3, 1) inner(a, y);
  defparam inner.K = P + 1;
endmodule
module plain(input [3:0] a, output [3:0] y);
  leaf inner(a, y);
endmodule
module t(input [3:0] a, output [31:0] y, output z);
  genvar i;
  for (i = 0; i < 3; i = i + 1) begin : lane
    leaf #(.K(9)) each(a, y[4*i+:4]);
  end
  defparam lane[0].each.K = 2, lane[2].each.K = 5, lane[1].each.W = 2;
  middle one(a, y[15:12]);
  middle #(6) two(a, y[19:16]);
  defparam t.one.P = 3;
  plain three(a, y[23:20]), four(a, y[27:24]);
  leaf last(a, y[31:28]);
  defparam three.inner.K = 7, last.K = 11;
  assign z = &a || a == 6;
endmodule
)");
    user.close_as_icarus({"d.v"}, 2);
}

TEST_CASE("each file gets its own copy of a guarded header, and a list may end in a comma", "[slow]") {
    const RtlReader user;
    user.write(
        "half.vh",
        "`ifndef HALF\n`define HALF\nfunction integer half(input integer n); half = n / 2; endfunction\n`endif\n");
    user.write("a.v",
               "module a #(parameter N = 4,) (input [1:0] x, output y,);\n`include \"half.vh\"\nassign y = x == "
               "half(N);\nendmodule\n");
    user.write("b.v",
               "module b(input [1:0] x, output y);\n`include \"half.vh\"\n`include \"half.vh\"\nassign y = x > "
               "half(2);\nendmodule\n");
    user.write("t.v",
               "module t(input [1:0] x, z, output y);\nwire p, q; a #(.N(4),) a(x, p); b b(z, q);\nassign y = p && "
               "q;\nendmodule\n");
    user.close({"t.v", "a.v", "b.v"}, 2);
}

TEST_CASE("a weak driver of an inout is a pull", "[slow]") {
    const RtlReader user;
    user.write("d.v", R"(module t(inout up, down, input a, on, output y);
  assign (pull0, pull1) up = 1'b1;
  wire low;
  bufif1 (low, 1'b0, on);
  rpmos (down, low, 1'b0);
  bufif1 (down, a, on);
  assign y = up && down;
endmodule
)");
    user.close({"d.v"}, 2);
}

}  // namespace
}  // namespace hilt::testing
