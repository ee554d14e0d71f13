#include "hil/bitstream/crossings.hpp"

#include <cmath>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "hil/bitstream/clock_placement.hpp"
#include "hil/core/tools.hpp"
#include "tests/hil/bitstream/designs.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Catch::Approx;

/// Clock 0 reaches its registers at 3.0 ns, and clock 1 `skew` ps later. `x` feeds `y` by two ways, of 1.6 and 2.5 ns.
std::string two_clocks_sdf(int skew, const std::string& more = "") {
    std::string text = "(DELAYFILE\n(TIMESCALE 1ps)\n(INSTANCE )\n";
    const auto entry = [&](const std::string& words, int time) {
        text += fmt::format("({0} ({1}:{1}:{1}) ({1}:{1}:{1}))\n", words, time);
    };
    for (const auto& [buffer, root, route] : {std::tuple("design", "r0", 1000), {"design1", "r1", 1000 + skew}}) {
        entry(fmt::format("INTERCONNECT {}/O {}_buffer_u/USER_SIGNAL_TO_GLOBAL_BUFFER", root, buffer), route);
        text += fmt::format("(INSTANCE {}_buffer_u)\n", buffer);
        entry("IOPATH USER_SIGNAL_TO_GLOBAL_BUFFER GLOBAL_BUFFER_OUTPUT", 700);
    }
    entry("INTERCONNECT design_buffer_u/GLOBAL_BUFFER_OUTPUT x\\[0\\]/CLK", 300);
    entry("INTERCONNECT design1_buffer_u/GLOBAL_BUFFER_OUTPUT y/CLK", 300);
    entry("INTERCONNECT x\\[0\\]/O lut/I0", 1100);
    entry("INTERCONNECT x\\[0\\]/O lut/I1", 200);
    entry("INTERCONNECT lut/O y/I0", 200);
    text += "(INSTANCE lut)\n";
    for (const char* path : {"IOPATH I0 O", "IOPATH I1 O"}) entry(path, 200);
    for (const char* name : {"r0", "r1", "x\\[0\\]", "y"}) {
        text += fmt::format("(INSTANCE {})\n(SETUPHOLD (posedge I0) (posedge CLK) (400:400:400) (50:50:50))\n", name);
        entry("IOPATH CLK O", 1000);
    }
    return text + more;
}

ClockCrossings crossings_at(int skew, const std::string& more = "") {
    return check_crossings(delays_in(two_clocks_sdf(skew, more)), 20);
}

/// Registers on `clocks` clocks, each of which takes what the one before holds. `late` LUTs delay the last clock.
DesignModule ring_of_clocks(std::size_t clocks, int late) {
    DesignModule design{"ring",
                        fmt::format(R"(
        module hilt_design (input [{0}-1:0] clock_i, ticks_i, input [{0}:0] inputs_i, output [{0}-1:0] outputs_o,
                            output probes_o);
          wire [{1}:0] delayed;
          assign delayed[0] = clock_i[{0}-1];
          wire [{0}-1:0] clocks = {{delayed[{1}], clock_i[{0}-2:0]}};
          genvar i;
          for (i = 0; i < {1}; i = i + 1)
            (* keep *) SB_LUT4 #(.LUT_INIT(16'haaaa)) delay_u (.I0(delayed[i]), .O(delayed[i+1]));
          for (i = 0; i < {0}; i = i + 1) begin : g_bit
            reg q = 0;
            always @(posedge clocks[i]) q <= outputs_o[(i+1)%{0}] ^ inputs_i[0];
            assign outputs_o[i] = q;
          end
        endmodule)",
                                    clocks, late),
                        Bits(clocks + 1), clocks};
    design.clocks.clear();
    for (std::size_t i = 0; i < clocks; ++i) design.clocks.push_back({fmt::format("c{}", i), {"ring.v", i + 1}, i + 1});
    return design;
}

TEST_CASE("a hold time is judged by the shortest path and the skew of its two clocks") {
    CHECK(crossings_at(0).worst->slack == Approx(1.55));
    CHECK(crossings_at(-500).worst->slack == Approx(2.05));
    CHECK(crossings_at(1290).meets_hold());
    CHECK_FALSE(crossings_at(1310).meets_hold());

    const ClockCrossings late = crossings_at(2000);
    CHECK(late.lateness == Approx(5));
    CHECK(late.worst->from == "x[0]/O");
    CHECK(late.worst->to == "y/I0");
    CHECK(late.worst->skew == Approx(2));
    CHECK(late.worst->slack == Approx(-0.45));
}

TEST_CASE("a hold time counts the way through an asynchronous reset") {
    const ClockCrossings crossings = crossings_at(1000, R"(
        (INTERCONNECT design_buffer_u/GLOBAL_BUFFER_OUTPUT z/CLK (300:300:300) (300:300:300))
        (INTERCONNECT x\[0\]/O z/SR (50:50:50) (50:50:50))
        (INTERCONNECT z/O y/I0 (50:50:50) (50:50:50))
        (INSTANCE z)
        (IOPATH CLK O (2000:2000:2000) (2000:2000:2000))
        (SETUPHOLD (posedge SR) (posedge CLK) (100:100:100) (0:0:0)))");
    CHECK(crossings.worst->slack == Approx(0.05));
}

TEST_CASE("delays that cannot be read are not taken for a pass") {
    for (const std::string& text : {std::string(), two_clocks_sdf(0, "(IOPATH A B)"),
                                    two_clocks_sdf(0, "(TIMESCALE 1ns)"), two_clocks_sdf(0, "(IOPATH A B (x) (x))")})
        CHECK_THAT(error_from([&] { delays_in(text); }).what(), Diagnoses("[bad-tool-output]"));
}

TEST_CASE("a clock that has no global net left is refused at its place") {
    CHECK(plan_image(load_board("glasgow"), ring_of_clocks(5, 0), {}).clock_count == 5);
    CHECK_THAT(error_from([] { plan_image(load_board("glasgow"), ring_of_clocks(6, 0), {}); }).what(),
               Diagnoses("[too-many-clocks] ring.v:6 | 'c5'"));
    CHECK_THAT(error_from([] { plan_image(load_board("icestick"), ring_of_clocks(7, 0), {}); }).what(),
               Diagnoses("[too-many-clocks] ring.v:7 | 'c6'"));
}

TEST_CASE("each clock has its buffer and its constraints for the other families") {
    const ImagePlan arty = plan_image(load_board("arty-a7"), ring_of_clocks(3, 0), {});
    CHECK_THAT(text_of(arty, "hilt_top.v"), Diagnoses("BUFG design2_buffer_u (.I(design_clk_unbuffered[2])"));
    CHECK_THAT(text_of(arty, "hilt.xdc"), Diagnoses("-name design2_clk") && Diagnoses("[get_pins design2_buffer_u/O]"));
    const ImagePlan ulx3s = plan_image(load_board("ulx3s"), ring_of_clocks(3, 0), {});
    CHECK_THAT(text_of(ulx3s, "hilt_top.v"), Diagnoses("DCCA design2_buffer_u"));
    CHECK_THAT(text_of(ulx3s, "hilt.lpf"), Diagnoses(R"(FROM CLKNET "design2_clk" TO CLKNET "link_clk")"));
}

TEST_CASE("pinning takes the skew out of the clocks on each size of iCE40", "[slow]") {
    const Workspace work;
    std::string buffers;
    for (int i = 0; i < 7; ++i) buffers += fmt::format("SB_GB design{0}_buffer_u (roots[{0}], clocks[{0}]);\n", i);
    work.write("top.v", fmt::format(R"(
        module hilt_top (input clk, d, output [6:0] ring);
          reg [6:0] roots = 0;
          wire [6:0] clocks;
          always @(posedge clk) roots <= {{roots[5:0], d}};
          {}
          for (genvar i = 0; i < 7; i++) SB_DFF ring_u (.C(clocks[i]), .D(ring[(i+1)%7]), .Q(ring[i]));
        endmodule)",
                                    buffers));
    const auto run = [&](Tool tool, const std::vector<std::string>& arguments) {
        const ProcessResult result = run_process(tool_command(tool, arguments, work.path()));
        INFO(result.output);
        REQUIRE(result.ok());
    };
    run(Tool::yosys, {"-q", "-p", "read_verilog -sv top.v; synth_ice40 -top hilt_top; write_json free.json"});
    for (const auto& [device, package] : {std::pair("--hx1k", "tq144"), {"--hx8k", "ct256"}, {"--up5k", "sg48"}}) {
        CAPTURE(device);
        const auto place = [&](const std::string& netlist) {
            run(Tool::nextpnr,
                {device, "--package", package, "--json", netlist, "--write", "placed.json", "--sdf", "d.sdf"});
            return check_crossings(delays_in(work.read("d.sdf")), 20);
        };
        const ClockCrossings free = place("free.json");
        work.write("pinned.json", with_clocks_pinned(work.read("free.json"), work.read("placed.json")));
        const ClockCrossings pinned = place("pinned.json");
        CAPTURE(free.worst->slack, pinned.worst->slack);
        CHECK(pinned.lateness < free.lateness);
        CHECK(std::abs(pinned.worst->skew) < 0.1);
        CHECK(pinned.meets_hold());
    }
}

TEST_CASE("as many clocks as there are global nets meet their hold times", "[slow]") {
    const Image image = build_image(plan_image(load_board("icestick"), ring_of_clocks(6, 0), {}));
    CHECK(image.hold_slack.value() >= hold_margin);
}

TEST_CASE("a clock that a planted delay makes late is refused for its hold time", "[slow]") {
    const Error error = error_from([] { build_image(plan_image(load_board("icestick"), ring_of_clocks(2, 8), {})); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses("[hold-not-met] leaves -"));
}

}  // namespace
}  // namespace hilt::testing
