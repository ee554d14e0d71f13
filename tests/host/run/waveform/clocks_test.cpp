// Waveforms of designs with several clocks, or with both edges of one. Icarus has worked out their outputs.

#include <catch2/generators/catch_generators.hpp>

#include "host/frontend/load.hpp"
#include "host/run/waveform/instant_logic.hpp"
#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

/// `a` is toggled, and `b` is pulsed. `turns` has a first value, and no reset.
class TwoClocks : public Bench {
public:
    TwoClocks() {
        write("two.sv", R"(module two(input a, b, rst, d, e, output reg [2:0] up, down, across, output pin,
           output reg [2:0] turns = 0);
    always @(posedge a or posedge rst) if (rst) up <= 0; else if (d || e) up <= up + 1;
    always @(negedge a or posedge rst) if (rst) down <= 0; else down <= up;
    always @(posedge b or posedge rst) if (rst) across <= 0; else across <= up ^ {e, d};
    always @(posedge a) turns <= turns + 1;
    assign pin = a && up[0];
endmodule
)");
    }

    /// The reset lasts until 45 ns, and the run until 900 ns. `meanwhile` begins at 301 ns.
    void run(std::string_view clocks, std::string_view inputs = between, std::string_view meanwhile = "") const {
        write("tb.sv", fmt::format(R"(`timescale 1ns/1ns
module tb;
    reg a, b, rst = 1, d = 0, e = 0;
    reg [31:0] noise = 1;
    task shake; noise = noise * 1664525 + 1013904223; endtask
    two dut(.a, .b, .rst, .d, .e, .up(), .down(), .across(), .pin(), .turns());
    {}
    {}
    initial begin $dumpfile("tb.vcd"); $dumpvars(0, dut); #45 rst = 0; #256; {} end
    initial #901 begin $display("PASS"); $finish; end
endmodule
)",
                                   clocks, inputs, meanwhile));
        icarus("two.sv");
    }

    std::string replay(std::vector<std::string> more = {}, int status = 0) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"two.sv", "--vcd", "tb.vcd"});
        std::string output = measure_with(more, status);
        if (status == 0) CHECK(statuses("d || e") == "covered covered");
        return output;
    }

    static constexpr std::string_view between = "initial #1 forever #14 begin shake; {d, e} = noise[29:28]; end";
    static constexpr std::string_view unrelated =
        "initial begin a = 0; forever #10 a = !a; end initial begin b = 0; forever #6 b = !b; end";
    /// `b` rises with every second rise of `a`.
    static constexpr std::string_view related =
        "initial begin a = 0; forever #10 a = !a; end initial begin b = 0; #10 b = 1; forever #20 b = !b; end";
};

}  // namespace

TEST_CASE("each time with an edge is one step, and a clock's level earns coverage") {
    const TwoClocks user;
    user.run(TwoClocks::unrelated);
    user.replay();
    // `a` has 90 edges and `b` rises 75 times, 15 of them with `a`.
    CHECK(user.entry().at("steps").get<int>() - user.entry().at("added_steps").get<int>() == 150);
    CHECK(user.entry().at("inputs_at_edges").is_null());
    CHECK(user.statuses("a && up[0]") == "covered covered");
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "two.sv", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));

    user.run(TwoClocks::unrelated, TwoClocks::between, "force dut.across = 5;");
    CHECK_THAT(user.replay({}, 1), ContainsSubstring("'across' first differs from the design at 306 ns"));
}

TEST_CASE("an input may come before one clock's edge and after another's") {
    const TwoClocks user;
    user.run(TwoClocks::unrelated, "always @(posedge a) begin shake; {d, e} <= noise[29:28]; end");
    user.replay();
    CHECK(user.entry().at("inputs_at_edges") == "old");

    user.run(
        "initial begin a = 0; b = 0; forever begin #10 a = 1; shake; {d, e} <= noise[29:28]; "
        "#10 a = 0; #5 shake; {d, e} = noise[29:28]; b = 1; #5 b = 0; end end",
        "");
    CHECK_THAT(user.replay(), Diagnoses("[race]"));
    CHECK(user.entry().at("inputs_at_edges") == "new");
}

TEST_CASE("a clock that the testbench makes from another with <= has its edges after the other's") {
    const TwoClocks user;
    user.run("initial begin a = 0; b = 0; forever #10 a = !a; end always @(posedge a) b <= !b;");
    CHECK_THAT(user.replay(), Diagnoses("[late-clock] 'b'"));
}

TEST_CASE("a toggled clock may start high, start late, or drop out") {
    const std::string b = " initial begin b = 0; forever #6 b = !b; end";
    const TwoClocks user;
    // Whether the first level is an edge depends on how it is given, and `turns` shows it.
    for (const char* start : {"initial begin #0 a = 1; forever #10 a = !a; end",
                              "reg level = 1; initial force a = level; always #10 level = !level;"}) {
        user.run(start + b);
        user.replay();
    }
    user.run("initial begin #20 a = 1; forever #10 a = !a; end" + b);
    CHECK_THAT(user.replay({"--reset", "rst"}), Diagnoses("[unknown-clock]"));
    user.run(TwoClocks::unrelated, TwoClocks::between, "a = 1'bx; #30 a = 0; #40 rst = 1; #2 rst = 0;");
    CHECK_THAT(user.replay(), Diagnoses("[unknown-clock]"));
    CHECK(user.entry().at("gap_steps") > 0);
}

TEST_CASE("a stated reset opens the test wherever the clocks stand, however short it is") {
    const TwoClocks user;
    user.run(TwoClocks::related, std::string(TwoClocks::between) + " initial rst = 0;", "#10 rst = 1; #2 rst = 0;");
    user.replay({"--reset", "rst", "--clock", "a:20", "--clock", "b:40"});
    CHECK(user.entry().at("skipped_steps") == 31);
}

TEST_CASE("a waveform must keep the ratio that is declared, also after a gap") {
    const TwoClocks user;
    const std::vector<std::string> ratio{"--clock", "a:20", "--clock", "b:40"};
    user.run(TwoClocks::related, TwoClocks::between, "$dumpoff; #52 $dumpon; #100 rst = 1; #2 rst = 0;");
    CHECK_THAT(user.replay(ratio), Diagnoses("[dump-gap]"));
    CHECK_THAT(user.replay({"--clock", "a:20", "--clock", "b:60"}, 2),
               Diagnoses("[broken-ratio] at 50 ns") && ContainsSubstring("rising 'a' with 'b'"));
    user.run(TwoClocks::related, TwoClocks::between, "$dumpoff; #52 $dumpon; force dut.b = 0;");
    CHECK_THAT(user.replay(ratio, 2), Diagnoses("[broken-ratio]"));
}

TEST_CASE("a design with a plain clock needs no second simulation") {
    const Bench user;
    const Design design = load_design({.files = {user.path() / "unit.sv"}});
    CHECK(measure::InstantLogic(design).is_like_design);
}

TEST_CASE("a gate's latch earns nothing for inputs that come and go while it is closed") {
    const auto [delay, statuses] = GENERATE(table<int, std::string>({{1, "unknown unknown"}, {11, "covered unknown"}}));
    const Bench user;
    user.write("gate.sv", R"(module gate(input a, b, en, test, output reg p = 0, output reg q = 0);
    reg open;
    always_latch if (!a) open = en || test;
    wire gated = a & open;
    always @(posedge gated) p <= !p;
    always @(posedge b) q <= !q;
endmodule
)");
    user.write("tb.sv", fmt::format(R"(module tb;
    reg a = 0, b = 0, en = 0, test = 0;
    gate dut(.*, .p(), .q());
    always #10 a = !a;
    initial begin $dumpfile("tb.vcd"); $dumpvars; #30 #{} en = 1; #2 b = 1; #2 en = 0; #40 $finish; end
endmodule
)",
                                    delay));
    user.icarus("gate.sv");
    user.measure_with({"gate.sv", "--vcd", "tb.vcd"}, 0);
    CHECK(user.statuses("en || test") == statuses);
}

TEST_CASE("a testbench with two clocks gives the steps that Icarus gives", "[slow]") {
    const TwoClocks user;
    user.run(TwoClocks::unrelated, TwoClocks::between, "wait (dut.up == 7) #1 rst = 1; #2 rst = 0;");
    user.replay();
    const auto inputs = [&] { return user.entry().at("steps").dump() + user.evaluations(); };
    const std::string expected = inputs();
    CHECK_THAT(user.measure_with({"two.sv", "--testbench", "tb.sv", "--pass-pattern", "PASS"}, 0),
               ContainsSubstring("PASSED"));
    CHECK(inputs() == expected);
}

}  // namespace hilt::testing
