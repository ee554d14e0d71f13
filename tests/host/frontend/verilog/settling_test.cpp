// The netlist of a step, for each kind of clocking. The designs in tests/cases/clocks say what is right, and why.

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "tests/host/frontend/verilog/source.hpp"
#include "tests/host/frontend/verilog/stepper.hpp"

namespace hilt::testing {
namespace {

struct Clocked {
    explicit Clocked(const std::string& name, const DesignOptions& options = {})
        : design(Source(name.ends_with(".v") ? read_file(source_folder() / "tests/cases/clocks" / name) : name, options)
                     .design()) {}

    /// Each root, with `~` after a toggled one.
    [[nodiscard]] std::string roots() const {
        std::string text;
        for (const Clock& clock : design.interface.clocks)
            text += (text.empty() ? "" : " ") + clock.name + (clock.is_toggled ? "~" : "");
        return text;
    }
    [[nodiscard]] std::string run(const std::string& steps) const {
        return Stepper(design, design.netlist).steps(steps);
    }
    [[nodiscard]] bool warns() const { return !design.netlist.races.empty(); }

    Design design;
};

TEST_CASE("clocks that tick together read each other's old values") {
    const Clocked swap("swap.v");
    CHECK(swap.roots() == "a b");
    CHECK(swap.run("a b,") == "0 1");
    CHECK(swap.run("a, b,") == "0 0 0");
    CHECK_FALSE(swap.warns());
}

TEST_CASE("a clock is toggled wherever something can tell when its pulse ends") {
    const Clocked between("between_edges.v");
    CHECK(between.roots() == "a~ b");
    CHECK(between.run("a, b, a, b,") == "0 0 1 1 0");
    const Clocked falling("falling_input.v");
    CHECK(falling.roots() == "clk~");
    CHECK(falling.run("clk, d clk,") == "0 0 1");
    const Clocked open("open_latch.v");
    CHECK(open.roots() == "clk~");
    CHECK(open.run("clk, d, clk d, ") == "0 1 1 1");
    const Clocked both("ddr_output.v");
    CHECK(both.roots() == "clk~");
    CHECK(both.run("d0 clk, clk, clk, d1 clk,") == "00 11 00 00 10");
    for (const Clocked* each : {&between, &falling, &open, &both}) CHECK_FALSE(each->warns());
}

TEST_CASE("inputs clock through a bare gate or a multiplexer") {
    const Clocked gate("bare_gate.v");
    CHECK(gate.roots() == "clk~");
    CHECK(gate.run("clk, en") == "0 1");
    CHECK(gate.run("en clk, en") == "0 0");
    const Clocked chosen("clock_mux.v");
    CHECK(chosen.roots() == "a~ b~");
    CHECK(chosen.run("a, pick, , b, pick") == "00 01 01 01 xx");
    CHECK(chosen.run("b, a, b, pick") == "00 01 01 10");
    CHECK(chosen.warns());
}

TEST_CASE("a latched gate is an enable, and its own decision is sampled after the edge too") {
    for (const char* name : {"latch_gate.v", "delayed_gate.v"}) {
        const Clocked gate(name);
        CHECK(gate.roots() == "clk");
        CHECK(gate.run("d clk, d clk, en clk, en clk, en, en") == "0 0 0 1 0 0");
        CHECK_FALSE(gate.warns());
        CHECK_FALSE(gate.design.hardware.needs_rests);
        Stepper stepper(gate.design, gate.design.netlist);
        stepper.step("en clk");
        std::string outcomes;
        for (const Probe& probe : gate.design.netlist.probes) {
            if (probe.conditions.size() == 2 && stepper.digit(probe.enable) == '1')
                outcomes += stepper.digit(probe.outcome);
        }
        CHECK(outcomes == "01");
    }
}

TEST_CASE("a gate under a toggled clock does not glitch, unless its latch is open at the wrong level") {
    const auto with_latch = [](const std::string& level) {
        return Clocked("module t(input clk, en, output reg q = 0, n = 0); reg open = 0; always @* if (" + level +
                       ") open = en; wire g = clk & open; always @(posedge g) q <= !q;"
                       "always @(negedge clk) n <= q; endmodule");
    };
    const Clocked right = with_latch("!clk");
    CHECK(right.run("en clk, clk, clk, en clk, en clk,") == "00 10 11 11 11 01");
    CHECK_FALSE(right.warns());
    CHECK(with_latch("clk").run("en clk, en clk, clk,") == "00 10 11 x1");
}

TEST_CASE("two latches on opposite levels make a flip-flop") {
    const Clocked halves(
        "module t(input clk, output reg q = 0); reg m = 0; always @* if (!clk) m = !q; always @* if (clk) q = m; "
        "endmodule",
        {.clocks = {{"clk"}}});
    CHECK(halves.roots() == "clk~");
    CHECK(halves.run("clk, clk, clk, clk, clk,") == "0 1 1 0 0 1");
    CHECK_FALSE(halves.warns());
}

TEST_CASE("divided clocks fire in later rounds") {
    const Clocked ripple("ripple.v");
    CHECK(ripple.roots() == "clk");
    CHECK(ripple.run("clk, clk, clk, clk, , clk, clk, clk, clk,") == "000 001 010 011 100 100 101 110 111 000");
    const Clocked safe("divider_safe.v");
    CHECK(safe.run("d clk, d clk, clk, clk, clk,") == "0 0 0 1 1 0");
    const Clocked first("power_up_edge.v");
    CHECK(first.run(", clk, clk,") == "0 0 0 1");
    for (const Clocked* each : {&ripple, &safe, &first}) CHECK_FALSE(each->warns());
    CHECK(Stepper(first.design, simulated_netlist(first.design)).steps(",") == "x x");
}

TEST_CASE("a race makes a bit unknown, and is warned of at its place") {
    for (const char* name : {"divider_race.v", "divider_blocking.v"}) {
        const Clocked divider(name);
        CHECK(divider.run("clk, d clk, d clk, d clk, clk,") == "0 0 0 1 1 x");
        REQUIRE(divider.design.table.warnings.size() == 1);
        CHECK(divider.design.table.warnings[0].message.starts_with("'slow'"));
        CHECK(divider.design.table.warnings[0].place.line >= 7);
    }
    const Clocked as_data("clock_as_data.v");
    CHECK(as_data.roots() == "clk~");
    CHECK(as_data.run("clk, d clk, d clk,") == "0 0 0 x");
    const Clocked closing("closing_latch.v");
    CHECK(closing.roots() == "clk");
    CHECK(closing.run("clk, clk, clk,") == "0 1 x 1");
    CHECK(closing.design.table.warnings.at(0).place.line == 8);
    const Clocked glitch("glitch.v");
    CHECK(glitch.run("clk,") == "0 x");
    for (const Clocked* each : {&as_data, &closing, &glitch}) CHECK(each->warns());
}

TEST_CASE("a bit that an edge sets and a control then clears may pulse") {
    for (const std::string reader :
         {"always @(posedge b) hit <= 1;", "always @(posedge clk, posedge b) if (b) hit <= 1;"}) {
        const Clocked pulse(
            "module t(input clk, output reg hit = 0); reg a = 0, b = 0; always @(posedge clk) a <= 1;"
            "always @(posedge clk, posedge a) if (a) b <= 0; else b <= 1;" +
            reader + "endmodule");
        CHECK(pulse.run("clk,") == "0 x");
    }
}

TEST_CASE("an edge may slip through a gap in a control") {
    const Clocked gap(
        "module t(input clk, output reg hit = 0); reg p = 1, q = 1, r = 0, b = 0; wire hold = p | !q;"
        "always @(posedge clk) {p, q, r} <= 3'b001; always @(posedge r, posedge hold) if (hold) b <= 0; else b <= 1;"
        "always @(posedge b) hit <= 1; endmodule");
    CHECK(gap.run("clk,") == "0 x");
}

TEST_CASE("a clock that keeps itself going leaves its registers unknown") {
    const Clocked endless(
        "module t(input clk, output reg a = 0, b = 0, output reg go = 0); wire g = go & (a == b); wire h = a != b;"
        "always @(posedge clk) go <= 1; always @(posedge g) a <= !a; always @(posedge h) b <= !b; endmodule");
    CHECK(endless.run("clk,") == "000 xx1");
}

TEST_CASE("an asynchronous load follows its value, which a simulator may not") {
    const Clocked load("async_load.v", {.no_reset = true});
    CHECK(load.roots() == "clk");
    CHECK(load.run("load value, load, , d clk,") == "1 0 0 0 1");
    CHECK(Stepper(load.design, simulated_netlist(load.design)).steps("load value, load, , d clk,") == "1 x x x 1");
}

TEST_CASE("a set that outlasts a clear acts at once, and races only if both end together") {
    const Clocked both("set_reset.v", {.no_reset = true});
    CHECK(both.run("clear set, set, , clear, , clk") == "0 1 1 0 0 0");
    const Clocked clocked(
        "module t(input clk, c, s, output reg q = 0); reg clear = 0, set = 0; wire load = clear || set;"
        "always @(posedge clk) {clear, set} <= {c, s};"
        "always @(posedge clk, posedge load) if (load) q <= !clear; else q <= q; endmodule");
    CHECK(clocked.run("s clk, clk, c clk, clk, c s clk, clk,") == "0 1 1 0 0 0 x");
}

TEST_CASE("related clocks keep to their table") {
    CHECK(Clocked("related.v").run("fast, slow,") == "0 0 1");
    const Clocked related("related.v", {.clocks = {{"fast", 10}, {"slow", 20}}});
    CHECK(related.run("fast slow, fast, , fast slow, fast") == "0 0 0 0 0");
    CHECK(related.run("fast slow, slow") == "0 no such tick");
}

TEST_CASE("a proof that lists no premises does not rest on a ratio") {
    const Clocked related("related.v", {.clocks = {{"fast", 10}, {"slow", 20}}});
    CHECK(granted_premises(related.design) == Premises{"clocks fast:10 slow:20"});
    CHECK(implied_premises(related.design, {}).empty());
}

TEST_CASE("a clock that addresses a large ROM is toggled") {
    const Source source(R"(module t(input clk, d, input [3:0] a, output [7:0] q, output reg p);
        reg [7:0] m[0:32767];
        initial $readmemh("rom.hex", m);
        assign q = m[{10'h3ff, a, clk}];
        always @(posedge clk) p <= d;
        endmodule)");
    Random random(1);
    std::string image;
    for (int i = 0; i < 32768; ++i) image += fmt::format("{:02x}\n", random.below(256));
    source.workspace.write("rom.hex", image);
    const Design design = source.design();
    CHECK(design.netlist.large_memories);
    CHECK(design.interface.clocks.at(0).is_toggled);
}

TEST_CASE("a memory with two clocks takes both writes, unless they collide") {
    const Clocked memory(
        "module t(input a, b, i, j, d, e, output [1:0] y); reg m[0:1]; always @(posedge a) m[i] <= d;"
        "always @(posedge b) m[j] <= e; assign y = {m[1], m[0]}; endmodule");
    CHECK(memory.run("a d, b j, a b i d, a b d e, a b d,") == "xx x1 01 10 11 1x");
}

}  // namespace
}  // namespace hilt::testing
