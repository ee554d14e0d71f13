// Waveforms of several stretches. Icarus has worked out their outputs, so each step that passes is checked by it.

#include <catch2/generators/catch_generators.hpp>

#include "tests/host/run/waveform/bench.hpp"

namespace hilt::testing {
namespace {

std::string random_ticks(int count) {
    return fmt::format("repeat ({}) begin shake; {{a, b, d}} = noise[29:24]; tick; end ", count);
}

/// The vectors that were measured must expect only what their inputs give.
void run_again(const Bench& user) {
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "unit.sv", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));
}

}  // namespace

TEST_CASE("a waveform may end just where a stretch does") {
    const Bench user;
    // The reset's release is an instant of the first stretch too.
    for (const int ticks : {1021, 1022, 1023}) {
        user.simulate(random_ticks(ticks));
        user.measure();
        CHECK(user.entry().at("steps") == ticks + 1);
        CHECK(user.entry().at("end") == "finished");
    }
}

TEST_CASE("what happens between edges late in a waveform acts on the state that the steps before have left") {
    const auto [event, key] = GENERATE(table<std::string, std::string>({
        {"#1 rst_n = 0; #1 rst_n = 1;", "added_steps"},
        {"#1 $dumpoff; tick; $dumpon; #1;", "gap_steps"},
    }));
    const Bench user;
    user.simulate(random_ticks(6000) + event + random_ticks(300));
    user.measure();
    CHECK(user.entry().at(key) == 1);
    CHECK(user.entry().at("first_mismatch").is_null());
    CHECK(user.statuses("d[3] && d[2]") == "covered covered");
    run_again(user);
}

TEST_CASE("the first race may come late in a waveform") {
    const auto [assignment, reading] = GENERATE(table<std::string, std::string>({{"<=", "old"}, {"=", "new"}}));
    const Bench user;
    user.simulate(random_ticks(3000) + "repeat (3000) begin shake; #5 {a, b, d} " + assignment +
                  " noise[29:24]; clk = 1; #5 clk = 0; end");
    user.measure();
    CHECK(user.entry().at("inputs_at_edges") == reading);
    CHECK(user.entry().at("steps") == 6001);
    run_again(user);
}

TEST_CASE("a stated reset opens the test at the edge that saw it") {
    const Bench user;
    std::string text = Bench::testbench(
        "#5 rst_n = 0; clk = 1; #5 clk = 0; #5 rst_n = 1; clk = 1; #5 clk = 0; "
        "repeat (20) begin shake; #5 {a, b, d} = noise[29:24]; clk = 1; #5 clk = 0; end");
    user.write("tb.sv", text.replace(text.find("rst_n = 0"), 9, "rst_n = 1"));
    user.icarus("unit.sv");
    user.measure({"--reset-low", "rst_n"});
    CHECK(user.entry().at("inputs_at_edges") == "new");
    CHECK(user.entry().at("skipped_steps") == 1);
    CHECK(user.entry().at("steps") == 22);
}

TEST_CASE("an output that differs late in a waveform fails its test once") {
    const Bench user;
    user.simulate(random_ticks(5000) + "force dut.y = 0; {a, b, d} = 6'b110001; tick; tick;");
    user.measure({}, 1);
    const Json report = user.report();
    CHECK(report.at("failures").size() == 1);
    CHECK(report.at("mismatches").back().at("step") == 5002);
    CHECK(report.at("mismatches").back().at("source") == "waveform");
}

TEST_CASE("a waveform that lacks a generate block beside one that it has is of another design") {
    const Bench user;
    user.write("lanes.sv", R"(module lanes #(parameter N = 2) (input a, b, output y);
    for (genvar i = 0; i < N; ++i) begin : lane wire w = a && b; end
    assign y = lane[0].w;
endmodule
)");
    const auto dump = [&](const std::string& inside) {
        user.write("tb.vcd",
                   "$scope module lanes $end $var wire 1 ! a $end $var wire 1 ! b $end $var wire 1 ! y $end " + inside +
                       " $upscope $end $enddefinitions $end #0 0! #1\n");
    };
    dump("$scope begin lane[0] $end $var wire 1 ! w $end $upscope $end");
    CHECK_THAT(user.measure_with({"lanes.sv", "--vcd", "tb.vcd"}, 2), ContainsSubstring("lacks 'lane[1]'"));
    user.measure_with({"lanes.sv", "--vcd", "tb.vcd", "-G", "N=1"}, 0);
    dump("");
    user.measure_with({"lanes.sv", "--vcd", "tb.vcd"}, 0);
}

}  // namespace hilt::testing
