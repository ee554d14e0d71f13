// What a waveform earns, against what Icarus says that the design saw.

#include <sstream>

#include <catch2/generators/catch_generators.hpp>

#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Lines = std::vector<std::string>;

Lines seen_by_design(const std::string& output) {
    Lines seen;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("saw ")) seen.push_back(line.substr(4));
    }
    return seen;
}

Lines inputs_in(const std::string& vectors) {
    Lines inputs;
    std::istringstream lines(vectors.substr(vectors.find('\n') + 1));
    for (std::string line; std::getline(lines, line);) {
        const std::string row = line.substr(std::string_view("tb,,").size());
        inputs.insert(inputs.end(), std::stoul(row),
                      row.substr(row.find(',') + 1, std::string_view("1,0,0,0x0").size()));
    }
    return inputs;
}

}  // namespace

TEST_CASE("inputs that change on the clock edge are sampled as the design saw them") {
    const auto [edge, reading] = GENERATE(table<std::string, std::string>({
        {"clk = 1; {a, b, d} <= noise[29:24];", "old"},
        {"{a, b, d} = noise[29:24]; clk = 1;", "new"},
        {"a = noise[29]; clk = 1; {b, d} <= noise[28:24];", "new"},
        {"d = noise[27:24]; clk = 1; a <= i == 5;", "new"},  // No output shows `d`.
    }));
    CAPTURE(edge);
    const Bench user;
    const Lines seen =
        seen_by_design(user.simulate("for (int i = 0; i < 60; ++i) begin shake; #5 " + edge + " #5 clk = 0; end"));
    const std::string output = user.measure();
    REQUIRE(seen.size() == 61);
    CHECK(inputs_in(user.vectors()) == seen);
    CHECK(user.entry().at("inputs_at_edges") == reading);
    CHECK((output.find("that is a race") != std::string::npos) == (reading == "new"));
    CHECK(user.statuses("d[3] && d[2]") == "covered covered");
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "unit.sv", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));
}

TEST_CASE("a race that no output settles is settled by the registers, or earns nothing") {
    const Bench user;
    user.simulate(R"(for (int i = 0; i < 8; ++i) begin #5 d = i == 0 ? 4 : i == 2 ? 8 : i == 4 ? 12 : 0; clk = 1;
                                                       #5 clk = 0; end)");
    user.measure();
    CHECK(user.entry().at("inputs_at_edges") == "new");
    CHECK(user.statuses("d[3] && d[2]") == "covered covered");

    std::string text = user.read("tb.vcd");
    user.write("tb.vcd", text.replace(text.find(" hidden "), 8, " other "));
    CHECK_THAT(user.measure(), Diagnoses("[unclear-race]"));
    CHECK(user.statuses("d[3] && d[2]") == "unknown unknown");
}

TEST_CASE("an x on an input earns no credit") {
    const auto [value, statuses] = GENERATE(table<std::string, std::string>(
        {{"0", "covered covered"}, {"1'bx", "covered unknown"}, {"1'bz", "covered unknown"}}));
    const Bench user;
    user.simulate("{a, b} = 3; tick; a = 0; tick; a = 1; b = " + value + "; tick;");
    const std::string output = user.measure();
    CHECK(user.statuses("a && b") == statuses);
    CHECK((output.find("an input is x or z in 1 step") != std::string::npos) == (value != "0"));
}

TEST_CASE("a register that took an x earns no credit until it is loaded again") {
    const Bench user;
    // With 0 in place of the x, q[0] would be seen both false and true.
    user.simulate("{a, b} = 3; d = 4'b00xx; tick; b = 0; tick; tick; tick;");
    user.measure();
    CHECK_THAT(user.statuses("q[0] || hidden && q == 14"), Catch::Matchers::StartsWith("unknown"));
    user.simulate("{a, b} = 3; d = 4'b00xx; tick; d = 1; tick; tick;");
    user.measure();
    CHECK_THAT(user.statuses("q[0] || hidden && q == 14"), Catch::Matchers::StartsWith("covered"));
}

TEST_CASE("an asynchronous reset between two edges acts, and the vectors repeat it") {
    const Bench user;
    user.simulate("a = 1; repeat (3) tick; #1 rst_n = 0; #1 rst_n = 1; repeat (3) tick;");
    CHECK_THAT(user.measure(), ContainsSubstring("UNCHECKED"));
    CHECK(user.entry().at("added_steps") == 1);
    CHECK_THAT(user.vectors(), ContainsSubstring("tb,,1,clk,1,1,0,0x0,0x2,0,recorded\n"
                                                 "tb,,1,-,0,1,0,0x0,x,x,recorded\n"
                                                 "tb,,1,clk,1,1,0,0x0,0x0,0,recorded\n"));
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "unit.sv", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));

    user.simulate("a = 1; repeat (3) tick; #1 rst_n = 0; tick; rst_n = 1; repeat (3) tick;");
    user.measure();
    CHECK(user.entry().at("added_steps") == 0);
    CHECK(user.statuses("!rst_n") == "covered");
}

TEST_CASE("values that the next ones leave no trace of get no step") {
    const Bench user;
    std::string text = Bench::testbench("tick;");
    text.replace(text.find("rst_n = 0"), 9, "rst_n = 1");
    user.write("tb.sv", text.replace(text.find("        tick;"), 0, "#1 rst_n = 1'bx; #1 rst_n = 0;"));
    user.icarus("unit.sv");
    user.measure();
    CHECK(user.entry().at("steps") == 2);
}

TEST_CASE("steps before the first reset earn coverage, and so does a test without one, unless the reset is stated") {
    const Bench user;
    const auto starting_without_reset = [&](const std::string& body) {
        std::string text = Bench::testbench(body);
        user.write("tb.sv", text.replace(text.find("rst_n = 0"), 9, "rst_n = 1"));
        user.icarus("unit.sv");
    };
    const std::string pairs = "{a, b} = 3; tick; a = 0; tick; {a, b} = 2; tick;";
    starting_without_reset(pairs + "rst_n = 0; tick; rst_n = 1; tick;");
    user.measure();
    CHECK(user.statuses("a && b") == "covered covered");
    CHECK_THAT(user.measure({"--reset-low", "rst_n"}), ContainsSubstring("without the 4 before reset"));
    CHECK(user.statuses("a && b") == "unknown unknown");
    CHECK(user.statuses("!rst_n") == "covered");
    starting_without_reset(pairs);
    user.measure();
    CHECK(user.statuses("a && b") == "covered covered");
    CHECK_THAT(user.measure({"--reset-low", "rst_n"}, 2), Diagnoses("[no-reset]") && ContainsSubstring("'rst_n' at 0"));

    // Only the second reset is long enough, and its steps earn what their inputs show.
    starting_without_reset(
        "rst_n = 0; d = 8; tick; rst_n = 1; tick; rst_n = 0; d = 12; tick; d = 4; tick; rst_n = 1; tick;");
    CHECK_THAT(user.measure({"--reset-low", "rst_n", "--reset-steps", "2"}),
               ContainsSubstring("without the 3 before reset"));
    CHECK(user.statuses("d[3] && d[2]") == "covered unknown");

    // No edge sees this reset. It has a step without a tick, after which a stated one needs an opening.
    starting_without_reset("#1 rst_n = 0; #1 rst_n = 1; tick;");
    user.measure();
    CHECK(user.entry().at("added_steps") == 1);
    CHECK(user.statuses("!rst_n") == "covered");
    user.measure({"--reset-low", "rst_n", "--reset-steps", "2"});
    CHECK(user.entry().at("added_steps") == 3);
    CHECK(user.statuses("!rst_n") == "covered");
}

TEST_CASE("ports that are dumped bit by bit keep their order, whichever way they are numbered") {
    const Bench user;
    user.write("pick.sv",
               "module pick(input [0:1] up, input [2:1] down, output y); assign y = up[0] && down[1]; endmodule");
    user.write("tb.vcd", R"($scope module pick $end $var wire 1 a up [0] $end $var wire 1 b up [1] $end
        $var wire 1 a down [1] $end $var wire 1 b down [2] $end $var wire 1 a y $end $upscope $end $enddefinitions $end
        #0 1a 0b #1 0a 1b #2
)");
    user.type({"measure", "pick.sv", "--vcd", "tb.vcd"});
    CHECK(user.vectors() ==
          "test,requirement,repeat,up,down,y,origin\ntb,,1,0x2,0x1,1,recorded\ntb,,1,0x1,0x2,0,recorded\n");
}

TEST_CASE("a design without a clock has a step for each set of inputs that lasts") {
    const Bench user;
    user.write("tb.sv", R"(module tb;
    reg a, b, c;
    wire y;
    vote dut(.*);
    initial begin
        $dumpfile("tb.vcd");
        $dumpvars;
        {a, b, c} = 3'b110;
        #1 {a, b, c} = 3'b010;
        #1 {a, b, c} = 3'b100;  // Only for a moment.
        #0 {a, b, c} = 3'b011;
        #1 $finish;
    end
endmodule
)");
    user.icarus("vote.sv");
    user.type({"measure", "vote.sv", "--vcd", "tb.vcd"});
    CHECK(user.vectors() ==
          "test,requirement,repeat,a,b,c,y,origin\ntb,,1,1,1,0,1,recorded\ntb,,1,0,1,0,0,recorded\ntb,,1,0,1,1,1,"
          "recorded\n");
    CHECK(user.statuses("a && b || c") == "covered unknown covered");
}

}  // namespace hilt::testing
