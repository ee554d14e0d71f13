// Which design a testbench runs. Nothing is built here.

#include <catch2/generators/catch_generators.hpp>

#include "host/run/testbench/build.hpp"
#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Texts = std::vector<std::string>;

class Pair : public Workspace {
public:
    /// `inside` goes into the design's top module, and `outside` into the testbench's.
    [[nodiscard]] measure::Testbench read(const std::string& inside, const std::string& outside,
                                          DesignOptions design = {}, const std::string& before = "") const {
        design.files = {
            write("d.sv", fmt::format(R"(module part #(parameter K = 0) (input a, output y); assign y = a ^ K; endmodule
module d #(parameter W = 4, M = 2 * W, parameter [3:0] N = 1, parameter S = "a", parameter type T = logic)
          (input clk, a, output reg y);
    reg r; reg [3:0] mem[2]; wire w;
    part inner(a, w);
    task load; r = 1; endtask
    function f(input v); f = v; endfunction
    {}
endmodule
)",
                                      inside))};
        return measure::read_testbench(
            design, {.testbench = {write("tb.sv", fmt::format("{}\nmodule tb; reg clk, a; wire y;\n{}\nendmodule\n",
                                                              before, outside))}});
    }

    [[nodiscard]] std::string refusal(const std::string& inside, const std::string& outside,
                                      const DesignOptions& design = {}, const std::string& before = "") const {
        return error_from([&] { std::ignore = read(inside, outside, design, before); }).what();
    }
};

constexpr const char* plain_instance = "d dut(.*);";

}  // namespace

TEST_CASE("the design takes the parameters in which the testbench differs from its defaults") {
    const auto [instance, parameters] = GENERATE(table<std::string, Texts>({
        {"d #(.W(4), .N(1)) dut(.*);", {}},
        {"localparam L = 3; d #(L + 5) dut(.*);", {"W=8"}},
        {"d #(.W(8), .M(8), .N(19)) dut(.*);", {"W=8", "M=8", "N=3"}},
        {"d dut(.*); defparam dut.M = -2;", {"M=-2"}},
        {"d #(.W(3'd4), .S(\"fast\")) dut(.*);", {"W=3'h4", "S=\"fast\""}},
        {"if (1) begin : g d #(5) dut(.*); end", {"W=5"}},
    }));
    CHECK(Pair().read("", instance).design.parameters == parameters);
}

TEST_CASE("a parameter that cannot be measured as it ran is an error") {
    const Pair pair;
    CHECK_THAT(pair.refusal("", plain_instance, {.parameters = {"W=5"}}), Diagnoses("[parameter-conflict] -G W=5"));
    CHECK_THAT(pair.refusal("", "d dut(.*); defparam dut.inner.K = 1;"), Diagnoses("[other-logic] tb.dut.inner.K"));
    CHECK_THAT(pair.refusal("", "d #(.T(int)) dut(.*);"), Diagnoses("[other-logic] tb.dut.T"));
    CHECK_THAT(pair.refusal("", "d one(clk, a), two(clk, a);"), Diagnoses("[unclear-instance] tb.one, tb.two"));
    CHECK_THAT(pair.refusal("", "part other(a, y);"), Diagnoses("[no-instance] 'd'"));
}

TEST_CASE("the design takes those macros of the testbench that change it") {
    const Pair pair;
    const std::string logic = "`ifdef FAST\n always @* y = `PICK(a, r) & `LEVEL;\n`endif";
    const std::string macros = "`define FAST\n`define IDLE 3\n`define LEVEL 1'b1\n`define PICK(p, q) (p \\\n | q)";
    const Texts defines = pair.read(logic, plain_instance, {}, macros).design.defines;
    REQUIRE(defines.size() == 3);
    CHECK(Texts(defines.begin(), defines.end() - 1) == Texts{"FAST", "LEVEL=1'b1"});
    CHECK(pair.read("", plain_instance, {}, macros).design.defines.empty());
    CHECK_THAT(pair.refusal(logic, plain_instance, {.defines = {"LEVEL=0"}}, macros),
               Diagnoses("[macro-conflict] -D LEVEL=0"));
}

TEST_CASE("code that only a simulator sees may watch the design, and give it first values") {
    const std::string code =
        GENERATE("`ifndef SYNTHESIS\n integer n = 0; always @(posedge clk) begin n++; assert (f(a) || !y); end\n`endif",
                 "// synthesis translate_off\n wire seen = y; initial begin r = 0; $readmemh(\"m\", mem); end\n// "
                 "synthesis translate_on",
                 "always @(posedge clk) if (a) y <= 1;\n`ifndef SYNTHESIS\n else $display(`__FILE__);\n`endif",
                 "always @(posedge clk) y <=\n`ifndef SYNTHESIS\n #1\n`endif\n a;",
                 "`ifndef SYNTHESIS\n part #(1) spare(a, );\n`endif");
    CHECK(Pair().read(code, "d dut(.*); initial a = dut.f(dut.r); bind d part #(1) watcher(r, );").bench.scope ==
          "tb.dut");
}

TEST_CASE("logic that differs between the simulator and synthesis is an error") {
    const std::string code =
        GENERATE("always @* y = a\n`ifndef SYNTHESIS\n && r\n`endif\n;", "`ifdef SYNTHESIS\n always @* y = a;\n`endif",
                 "always @* y =\n`ifdef VERILATOR\n 0;\n`else\n a;\n`endif",
                 "always @* begin y = a;\n// synopsys translate_off\n if (r) y = 0;\n// synopsys translate_on\n end",
                 "`ifndef SYNTHESIS\n initial #50 r = 1;\n`endif", "`ifndef SYNTHESIS\n defparam inner.K = 1;\n`endif",
                 "function g(input v);\n`ifndef SYNTHESIS\n if (v) return 0;\n`endif\n return v; endfunction",
                 "function g(input v); g = v;\n`ifndef SYNTHESIS\n g = 0;\n`endif\n endfunction",
                 "always @* begin : b\n`ifndef SYNTHESIS\n reg r;\n`endif\n y = r; end");
    CHECK_THAT(Pair().refusal(code, plain_instance), Diagnoses("[other-logic] d.sv:"));
}

TEST_CASE("a testbench that writes inside the design is an error") {
    const std::string code =
        GENERATE("initial force dut.w = 1;", "initial dut.r = 1;", "initial #5 dut.mem[0][1] <= 1;", "initial dut.r++;",
                 "initial $readmemh(\"m\", dut.mem);", "initial dut.load();", "assign dut.inner.y = 0;",
                 "task automatic set(ref reg v); v = 1; endtask initial set(dut.r);", "part spare(a, dut.w);",
                 "bind d part spare(a, w);", "class C; task go; tb.dut.r = 1; endtask endclass");
    CHECK_THAT(Pair().refusal("", plain_instance + code),
               ContainsSubstring("tb.sv:3:") &&
                   (Diagnoses("[writes-inside] 'tb.dut.") || Diagnoses("[other-logic] 'tb.dut.")));
}

TEST_CASE("code that only Verilator reads may not hide a write to the design") {
    const Pair pair;
    CHECK(!pair.read("", "d dut(.*); initial $c(\"\");").bench.unset.names);
    CHECK_THAT(pair.refusal("", "d dut(.*); initial begin $c(\"\"); dut.r = 1; end"), ContainsSubstring("tb.sv:3:"));
    CHECK_THAT(pair.refusal("`ifndef SYNTHESIS\n always @(posedge clk) r <= $c(\"1\");\n`endif", plain_instance),
               ContainsSubstring("d.sv:9:"));
}

TEST_CASE("a testbench may write inside a black box") {
    CHECK(Pair().read("", "d dut(.*); initial force dut.inner.y = 1;", {.black_boxes = {"part"}}).bench.top == "tb");
}

TEST_CASE("a testbench may repeat a module of the design, and may not change it") {
    const Pair pair;
    const std::string opening = "module part #(parameter K = 0) (input a, output y); assign y = a";
    CHECK(pair.read("", plain_instance, {}, "`include \"d.sv\"").bench.top == "tb");
    CHECK_THAT(pair.refusal("", plain_instance, {}, opening + "; endmodule"),
               Diagnoses("[duplicate] tb.sv:1:8: error | 'part'"));
    pair.write("lib/leaf.sv", "module leaf(input a, output y); assign y = a; endmodule\n");
    const DesignOptions with_library{.library_folders = {pair.path() / "lib"}};
    CHECK(pair.read("leaf l(a, );", plain_instance, with_library).files.back().filename() == "leaf.sv");
    CHECK_THAT(pair.refusal("leaf l(a, );", plain_instance, with_library,
                            "module leaf(input a, output y); assign y = 0; endmodule"),
               ContainsSubstring("leaf.sv:1:") && Diagnoses("[other-logic]"));
}

}  // namespace hilt::testing
