// What `hilt measure` once claimed of testbenches, and was false.

#include <catch2/generators/catch_generators.hpp>

#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

class Claimant : public Bench {
public:
    explicit Claimant(const std::string& folder) { fs::copy(source_folder() / "tests/cases/claims" / folder, path()); }

    std::string run(std::vector<std::string> more = {}, int status = 0) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"d.v", "--testbench", "tb.v"});
        return measure_with(more, status);
    }

    void measure_icarus(const std::string& waveform) const {
        REQUIRE(run_process({{"iverilog", "-g2012", "-o", "sim", "d.v", "tb.v"}, path()}).ok());
        REQUIRE(run_process({{"vvp", "-n", "sim"}, path()}).ok());
        fs::rename(path() / waveform, path() / "tb.vcd");
        measure_with({"d.v", "--vcd", "tb.vcd"}, 0);
    }
};

/// Its register `held` has no reset, and `valid` says when it has been loaded.
class Doubter : public Bench {
public:
    explicit Doubter(const std::string& checks = "") {
        write("d.sv",
              fmt::format(R"(module d(input clk, rst, a, b, output reg valid, output reg [15:0] held, output rare, y);
    always @(posedge clk) valid <= !rst && (valid || a);
    always @(posedge clk) if (a) held <= 7;
    assign rare = held == 200;
    assign y = a && b;
{}
endmodule
)",
                          checks));
    }

    /// `steps` begin after an edge in reset.
    std::string run(const std::string& items, const std::string& steps) const {  // NOLINT(*-use-nodiscard)
        write("tb.sv", fmt::format(R"(module tb;
    reg clk = 0, rst = 1, a = 0; wire valid, rare, y; wire [15:0] held;
    {}
    d dut(.*);
    always #5 clk = !clk;
    initial begin $dumpfile("tb.vcd"); $dumpvars; #10 rst = 0; {} #20 $display("TEST PASSED"); $finish; end
endmodule
)",
                                   items, steps));
        return measure_with({"d.sv", "--testbench", "tb.sv", "--pass-pattern", "TEST PASSED", "--requirement", "R"}, 0);
    }

    [[nodiscard]] Json requirement() const { return report().at("requirements").at("list").at(0).at("verdict"); }

    void check_against_icarus() const {
        const std::string measured = vectors() + evaluations();
        icarus("d.sv");
        measure_with({"d.sv", "--vcd", "tb.vcd", "--requirement", "R"}, 0);
        CHECK(measured == vectors() + evaluations());
    }
};

}  // namespace

TEST_CASE("claims: a check that meets an unknown output passes nothing", "[slow]") {
    const Doubter user;
    const std::string check = GENERATE("if (held !== 0) $error;", "if (held == 200) $error;", "if (rare) $error;",
                                       "a = 1; #10 if (y !== 0) $error;");
    CHECK_THAT(user.run("reg b;", "#10 " + check), ContainsSubstring("rest on an unknown value, read at tb.sv:6:"));
    CHECK(user.requirement() == "unchecked");
}

TEST_CASE("claims: a testbench that reads only what is set and valid loses nothing", "[slow]") {
    const Doubter user;
    user.run(R"(reg b = 0, done; reg [7:0] late; integer i; reg [15:0] copy; wire bad = valid && held != 7;
    typedef enum {idle, busy} state_t; state_t state = idle;
    function automatic [7:0] twice(input [7:0] v); twice = 2 * v; endfunction
    localparam LATE = twice(50);
    task put(input v); b = v; #10; endtask
    always @(posedge clk) begin copy <= held; if (valid && held !== 7) $error; if (!rst && bad) $error; end
    initial begin wait (done); if (copy != 7 || rare) $error; end)",
             "#10 late = LATE; for (i = 0; i < 3; i++) put(twice(late) == 200 && i[0]); a = 1; wait (valid); "
             "@(negedge clk) if (y == 0) state = busy; case (state) busy: put(1); endcase #10 done = 1;");
    CHECK(user.requirement() == "passed");
    user.check_against_icarus();
}

TEST_CASE("claims: an input that an unknown value steers is unknown", "[slow]") {
    const Doubter user;
    const std::string choice = GENERATE("if (!mode[0]) b = 1;", "case (mode) 0: b = 1; endcase");
    user.run("reg b = 0; reg [1:0] mode;", "a = 1; #10 " + choice + " #10 a = 0; mode = 1;");
    CHECK(user.statuses("a && b") == "unknown unknown");
}

TEST_CASE("claims: an input that is computed from an unknown value is unknown for as long as that is", "[slow]") {
    const Doubter user;
    user.run("reg [15:0] address; wire b = address == 200;", "a = 1; #10 address = 200; #10 a = 0;");
    CHECK(user.statuses("a && b") == "covered unknown");
    user.check_against_icarus();
}

TEST_CASE("claims: assertions that a testbench did not run are listed", "[slow]") {
    const Doubter user(R"(    seen:
        assert property (@(posedge clk) !(rst && a));
`ifndef VERILATOR
    always @(posedge clk) if (!rst) assert (!a) else $error("a");
`endif)");
    user.run("reg b = 0;", "a = 1;");
    REQUIRE(user.report().at("assertions").size() == 1);
    CHECK(user.report().at("assertions").at(0).at("line") == 9);
    CHECK_THAT(user.run("reg b = 0; initial $assertoff;", "a = 1;"),
               ContainsSubstring("2 assertions of the design were not run"));
}

TEST_CASE("claims: a waveform of other parameters is refused") {
    const Bench user;
    user.write("d.sv", R"(module d #(parameter NAMED = 0, BARE = 0, N = 1, W = 2, K = 0) (input clk, a, output reg q);
    if (NAMED) begin : g always @(posedge clk) q <= 0; end else begin : h always @(posedge clk) q <= a && K; end
    if (BARE) begin wire extra = a; end
    for (genvar i = 0; i < N; i++) begin : lane wire w = a; end
    wire [W - 1:0] wide = a;
`ifndef SYNTHESIS
    always @(posedge clk) begin : debug integer n; n = 1; end
`endif
endmodule
)");
    const std::string value = GENERATE(as<std::string>(), "NAMED=1", "BARE=1", "N=2", "W=3", "K=1");
    user.write("tb.sv", fmt::format("module tb; reg clk = 0; d #(.{}({})) dut(clk, 1'b0, ); always #5 clk = !clk;\n"
                                    "initial begin $dumpfile(\"tb.vcd\"); $dumpvars; #30 $finish; end endmodule\n",
                                    value.substr(0, value.size() - 2), value.back()));
    user.icarus("d.sv");
    if (value == "K=1") {
        // Not every version of Icarus dumps parameters.
        std::string text = user.read("tb.vcd");
        text.insert(text.find('\n', text.find("$scope module dut")), " $var parameter 32 ~~ K $end");
        user.write("tb.vcd", text.insert(text.find('\n', text.find("$dumpvars")), " b1 ~~"));
    }
    CHECK_THAT(user.measure_with({"d.sv", "--vcd", "tb.vcd"}, 2), ContainsSubstring("the measured design has"));
    user.measure_with({"d.sv", "--vcd", "tb.vcd", "-G", value}, 0);
}

TEST_CASE("claims: a log does not pass a waveform that has a value for an unknown output") {
    const Bench user;
    user.write("d.sv", "module d(input clk, a, output reg q); always @(posedge clk) if (a) q <= 1; endmodule\n");
    user.write("tb.vcd",
               "$scope module d $end $var wire 1 c clk $end $var wire 1 a a $end $var wire 1 q q $end $upscope $end "
               "$enddefinitions $end #0 0c 0a 0q #1 1c #2 0c #3 1c #4\n");
    user.write("tb.log", "ok\n");
    std::vector<std::string> arguments{"d.sv", "--vcd", "tb.vcd", "--log", "tb.log", "--pass-pattern", "ok"};
    CHECK_THAT(user.measure_with(arguments, 0), ContainsSubstring("UNCHECKED"));
    arguments.insert(arguments.end(), {"--power-up", "zero"});
    CHECK_THAT(user.measure_with(arguments, 0), ContainsSubstring("PASSED"));
}

TEST_CASE("claims: a model's pass says that nothing judged one of the waveforms", "[slow]") {
    const Bench user;
    for (const char a : {'0', '1'}) {
        user.write(fmt::format("{}.vcd", a),
                   fmt::format("$scope module vote $end $var wire 1 a a $end $var wire 1 b b $end $var wire 1 c c $end "
                               "$var wire 1 y y $end $upscope $end $enddefinitions $end #0 {}a 1b 1c 1y #1\n",
                               a));
    }
    user.write("model.cpp", R"(#include "hilt_model.hpp"
struct Model { void step(const hilt::Inputs& in, hilt::Outputs& out) { if (in.a) out.y = 1; } };
HILT_MODEL(Model);
)");
    CHECK_THAT(user.measure_with({"vote.sv", "--vcd", "0.vcd", "--vcd", "1.vcd", "--model", "model.cpp"}, 0),
               ContainsSubstring("PASSED") && ContainsSubstring("nothing judged the outputs of 1 test"));
}

TEST_CASE("claims: a design is measured with its testbench's parameters", "[slow]") {
    const Claimant user("bench-parameter");
    CHECK_THAT(user.run(), ContainsSubstring("from the testbench: -G CHECK=1"));
    const Json decisions = user.report().at("decisions");
    user.run({"-G", "CHECK=1"});
    CHECK(user.report().at("decisions") == decisions);
    CHECK_THAT(user.statuses("CHECK && b"), Catch::Matchers::EndsWith("unknown"));
    user.type({"mcdc", "d.v", "-G", "CHECK=1", "--from", "hilt-out", "--out", "closed", "--fail-under", "100"});
    CHECK_THAT(user.run({"-G", "CHECK=0"}, 2), ContainsSubstring("tb.v:1:") && ContainsSubstring("contradicts"));
}

TEST_CASE("claims: a testbench that prints an error has not passed", "[slow]") {
    const Claimant user("bench-prints-error");
    CHECK_THAT(user.run({"--requirement", "R"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("testbench.log:3: TEST FAILED: 2 errors"));
    CHECK(user.statuses("a || b") == "covered covered");
    CHECK(user.report().at("requirements").at("list").at(0).at("verdict") == "unchecked");
    CHECK_THAT(user.run({"--fail-pattern", "TEST FAILED"}, 1), ContainsSubstring("FAILED: a test did not pass"));
    CHECK(user.report().at("summary").at("covered") == 0);
    user.run({"--pass-pattern", "TEST PASSED"}, 1);
}

TEST_CASE("claims: a testbench that hangs has not passed", "[slow]") {
    CHECK_THAT(Claimant("bench-hangs").run({"--pass-pattern", "TEST PASSED"}, 1),
               ContainsSubstring("no line of testbench.log matches 'TEST PASSED'"));
}

TEST_CASE("claims: an input that a testbench leaves undriven is unknown", "[slow]") {
    const Claimant user("bench-unknown-input");
    user.measure_icarus("x.vcd");
    const std::string expected = user.vectors() + user.evaluations();
    user.run();
    CHECK(user.vectors() + user.evaluations() == expected);
    CHECK(user.statuses("a || b") == "unknown unknown");
}

TEST_CASE("claims: logic that the testbench did not run is not measured") {
    CHECK_THAT(Claimant("bench-other-logic").run({}, 2), ContainsSubstring("d.v:4:") && Diagnoses("[other-logic]"));
}

TEST_CASE("claims: a reset that is active from time 0 acts", "[slow]") {
    const Claimant user("bench-reset-at-zero");
    user.measure_icarus("w.vcd");
    const std::string expected = user.vectors() + user.evaluations();
    user.run();
    CHECK(user.vectors() + user.evaluations() == expected);
    CHECK(user.statuses("en && n != 12") == "unknown covered");
}

TEST_CASE("claims: an unknown input is still unknown when the vectors are run again") {
    const Claimant user("unknown-replayed");
    user.measure_icarus("x.vcd");
    CHECK(user.statuses("a && !b") == "unknown unknown");
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "d.v", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));
    CHECK(user.statuses("a && !b") == "unknown unknown");
}

}  // namespace hilt::testing
