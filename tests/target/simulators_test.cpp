#include "host/run/targets/simulators.hpp"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <memory>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "sim/systemc/systemc_target.hpp"
#include "sim/verilator/verilator_target.hpp"
#include "tests/support/workspace.hpp"
#include "tests/target/results.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

// Every kind of state that could outlive a test, on the falling edge.
constexpr std::string_view stateful = R"(
`timescale 1ns/1ns
module stateful (input logic clk, rst_n, write, open, input logic [1:0] address, input logic [7:0] value,
                 output logic [7:0] word, held, count, output logic [39:0] sum);
  logic [7:0] memory [4];
  initial $readmemh("memory.hex", memory);
  initial count = 8'd7;
  always @(negedge clk) count <= count + 8'd1;
  always @(negedge clk) if (write && address != 0) memory[address] <= value;
  always_latch if (open) held = value;
  always_ff @(negedge clk or negedge rst_n)
    if (!rst_n) sum <= 40'hff_ffff_ff00;
    else sum <= sum + 40'(word);
  assign word = memory[address];
endmodule
)";

constexpr std::string_view clockless = R"(
module clockless (input logic a, b, output logic y);
  assign y = !a || b;
endmodule
)";

Design load(std::string_view text) {
    const Workspace work;
    work.write("memory.hex", "11 22 33 44\n");
    return load_design({.files = {work.write("design.sv", text)}});
}

/// Unlike generated tests, these need not open with reset, which would hide what an earlier test left behind.
std::vector<Test> raw_tests(std::size_t width) {
    std::mt19937_64 random(width);
    std::vector<Test> tests(40);
    for (Test& test : tests) {
        test.rows.resize(random() % 6);
        for (Row& row : test.rows) row = {.inputs = Bits(width, random()), .repeat = 1 + (random() % 2)};
    }
    return tests;
}

/// Each test gives in a batch, in any order, what it gives as the first test of a new target.
void check_independence(const std::function<std::unique_ptr<Target>()>& open, const Interface& interface) {
    const std::size_t input_width = interface.input_width();
    std::vector<Test> tests = raw_tests(input_width);
    const std::unique_ptr<Target> target = open();
    const bool measure = target->info().can_measure;
    std::mt19937_64 random(input_width);
    for (int round = 0; round < 2; ++round) {
        std::ranges::shuffle(tests, random);
        Results alone;
        for (const Test& test : tests) {
            const Results one = run(*open(), interface, {test}, measure);
            alone.responses.push_back(one.responses.at(0));
            alone.steps.insert(alone.steps.end(), one.steps.begin(), one.steps.end());
        }
        CHECK(run(*target, interface, tests, measure) == alone);
        CHECK(run(*target, interface, tests, false).responses == alone.responses);
    }
}

Interface raw_interface() {
    return {.inputs = {{"in", 2}}, .outputs = {{"out", 8}}, .clocks = {{"clk"}}};
}

/// Opens Verilog that the front end would refuse.
std::unique_ptr<Target> open_raw(SimulatorKind kind, const std::string& body) {
    const SourceSet sources{{{"design.sv",
                              "module hilt__top (input wire hilt_powered, hilt_clocks, hilt_sample, hilt_edge,\n"
                              "  hilt_wake, input wire [1:0] hilt_in, output logic [7:0] hilt_out);\n" +
                                  body + "\nendmodule\n"}}};
    return (kind == SimulatorKind::systemc ? open_systemc : open_verilator)(sources, raw_interface(), std::nullopt, 2);
}

}  // namespace

TEST_CASE("a test starts from power-up, whatever ran before it", "[slow]") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const Design design = load(GENERATE(stateful, clockless));
    check_independence([&] { return open_simulators(design, 2, kind).measuring; }, design.interface);
}

TEST_CASE("variables that own memory start from power-up too", "[slow]") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const std::string body = R"(
      string text = "too long to lie inside the string itself";
      int queue [$];
      always @(posedge hilt_clocks) begin
        if (hilt_in[0]) text = {text, text}; else queue.push_back(1);
        hilt_out <= 8'(text.len() + queue.size());
      end)";
    check_independence([&] { return open_raw(kind, body); }, raw_interface());
    const Test test{"t", {{.inputs = Bits(2, 1)}, {.inputs = Bits(2, 0), .repeat = 2}}};
    CHECK(run(*open_raw(kind, body), raw_interface(), {test, test}, false).responses.at(1).at(2) == Bits(8, 81));
}

TEST_CASE("a long run is optimised on its way, and gives what it gave before", "[slow]") {
    // A variable that owns memory keeps the test in hand with the library that began it.
    const std::string extra =
        GENERATE("", "string text = \"x\"; always @(posedge hilt_clocks) if (hilt_in[1]) text = {text, text};");
    const Workspace work;
    const fs::path shared = cache_folder();
    for (const char* kind : {"runtime", "header"}) {
        fs::create_directories(shared / kind);
        fs::create_directory_symlink(shared / kind, work.path() / kind);
    }
    const std::shared_ptr<void> restore(nullptr, [&](void*) { setenv("HILT_CACHE", shared.c_str(), 1); });
    setenv("HILT_CACHE", work.path().c_str(), 1);
    const auto libraries = [&] {
        return std::ranges::count_if(fs::directory_iterator(work.path() / "simulator"),
                                     [](const fs::path& entry) { return fs::exists(entry / "design.so"); });
    };
    const std::string body =
        "initial hilt_out = 8'd3; always @(posedge hilt_clocks) hilt_out <= hilt_out + 8'(hilt_in) + 8'(" +
        std::string(extra.empty() ? "1" : "text.len()") + ");";
    const std::unique_ptr<Target> target = open_raw(SimulatorKind::verilator, extra + body);
    const std::vector<Test> brief{{"brief", {{.inputs = Bits(2, 1), .repeat = 5}}}};
    const Results first = run(*target, raw_interface(), brief, false);
    REQUIRE(libraries() == 1);

    const std::vector<Test> endless{{"endless", {{.inputs = Bits(2, 1), .repeat = 1'000'000'000}}}};
    Cutter cutter(endless, 2, 8, 10'001);
    Played played;
    int blocks_after = 0;
    for (Block block; blocks_after < 2 && cutter.next(block); blocks_after += libraries() == 2 ? 1 : 0) {
        target->play(block, nullptr, played);
        REQUIRE(played.outputs.front() == (3 + (2 * block.pieces.front().first_step)) % 256);
    }
    CHECK(blocks_after == 2);
    CHECK(run(*target, raw_interface(), brief, false) == first);

    // A later run takes the optimised library, and does not miss the other.
    const auto built = [&](const fs::path& entry) {
        return fs::exists(entry / "design.so") ? fs::last_write_time(entry / "design.so") : fs::file_time_type::max();
    };
    const std::vector<fs::path> entries(fs::directory_iterator(work.path() / "simulator"), {});
    fs::remove_all(std::ranges::min(entries, {}, built));
    CHECK(run(*open_raw(SimulatorKind::verilator, extra + body), raw_interface(), brief, false) == first);
    CHECK(libraries() == 1);
}

TEST_CASE("a target goes on from power-up after a test that never settled", "[slow]") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const std::unique_ptr<Target> target = open_raw(kind, R"(
      wire ring = hilt_in[0] & !ring;
      initial hilt_out = 8'd3;
      always @(posedge hilt_clocks) hilt_out <= hilt_out + 8'd1 + 8'(ring);)");
    const Test calm{"calm", {{.inputs = Bits(2, 0), .repeat = 2}}};
    const Test wild{"wild", {calm.rows[0], {.inputs = Bits(2, 1)}}};
    for (int round = 0; round < 2; ++round) {
        CHECK_THROWS_WITH(run(*target, raw_interface(), {calm, wild}, false),
                          ContainsSubstring("test wild, from step 2") && ContainsSubstring("did not converge"));
        CHECK(run(*target, raw_interface(), {calm}, false).responses.at(0).at(1) == Bits(8, 4));
    }
}

TEST_CASE("a test that is given up half way leaves nothing behind") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const Design design = load(stateful);
    const std::vector<Test> tests = raw_tests(design.interface.input_width());
    const Simulators simulators = open_simulators(design, 2, kind);
    const Results before = run(*simulators.measuring, design.interface, tests, true);
    const std::vector<Test> given_up = random_tests(design, 1, 10, 1);
    Block block;
    Cutter(given_up, design.interface.input_width(), design.interface.output_width(), 3).next(block);
    REQUIRE_FALSE(block.pieces.back().ends_test);
    Played played;
    simulators.measuring->play(block, nullptr, played);
    CHECK(run(*simulators.measuring, design.interface, tests, true) == before);
}

TEST_CASE("two threads use two targets of one design at once") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const Design design = load(stateful);
    const std::vector<Test> tests = random_tests(design, 2000, 5, 1);
    const auto work = [&] { return run(*open_simulators(design, 2, kind).measuring, design.interface, tests, true); };
    const Results expected = work();
    std::future<Results> other = std::async(std::launch::async, work);
    CHECK(work() == expected);
    CHECK(other.get() == expected);
}

TEST_CASE("SystemC agrees with Verilator in responses and evaluations", "[slow]") {
    const fs::path cases = source_folder() / "tests" / "cases";
    std::vector<std::unique_ptr<Target>> still_open;
    for (const Design& design : {load_design({.files = {cases / "uart.v"}}),
                                 load_design({.files = {cases / "guards.sv"}}), load(stateful), load(clockless)}) {
        INFO(design.interface.top);
        const std::vector<Test> tests = random_tests(design, 20, 100, 1);
        const Results expected = run(*open_simulators(design, 2).measuring, design.interface, tests, true);
        CHECK(std::ranges::any_of(expected.steps, [](const auto& step) { return !step.empty(); }));
        still_open.push_back(open_simulators(design, 2, SimulatorKind::systemc).measuring);
        CHECK(run(*still_open.back(), design.interface, tests, true) == expected);
    }
}

TEST_CASE("the inlined schedule is that of the Verilator which hilt is built with") {
    const std::string config = read_file(verilator_root() / "include" / "verilated_config.h");
    const std::string_view name = "#define VERILATOR_VERSION_INTEGER ";
    const std::size_t version = std::stoul(config.substr(config.find(name) + name.size()));
    INFO("compare the template with VerilatedEvalLoop::evalImpl in verilated.cpp, and then change its version");
    CHECK_THAT(read_file(source_folder() / "sim" / "verilator" / "templates" / "schedule.hpp.in"),
               ContainsSubstring("VERILATOR_VERSION_INTEGER == " + std::to_string(version)));
}

TEST_CASE("without SystemC, the error names its package") {
    const Workspace work;
    const fs::path compiler = work.write("compiler", "#!/bin/sh\necho libsystemc.so\n");
    fs::permissions(compiler, fs::perms::owner_all);
    const fs::path before = tool_path(Tool::compiler);
    setenv("HILT_CXX", compiler.c_str(), 1);
    const Error error = error_from([] { open_raw(SimulatorKind::systemc, ""); });
    setenv("HILT_CXX", before.c_str(), 1);
    CHECK(error.status() == ExitStatus::tool_failed);
    CHECK_THAT(error.diagnostic().hint, ContainsSubstring("libsystemc-dev"));
}
