// Large designs: what hilt does in place of Yosys's slow ways, and the limits.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/frontend/synthesis/stepping.hpp"
#include "host/frontend/synthesis/yosys.hpp"
#include "host/model/design/equivalence.hpp"
#include "tests/host/frontend/verilog/source.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

/// With more outputs: for each point, whether it is executed, and whether it is so with a true outcome.
Netlist with_probes_as_outputs(Netlist netlist, std::size_t points) {
    const std::size_t first = netlist.outputs.size();
    netlist.outputs.resize(first + (2 * points), never);
    for (const Probe& probe : netlist.probes) {
        for (const std::size_t i : {0U, 1U}) {
            Lit& output = netlist.outputs[first + (2 * std::size_t{probe.point}) + i];
            output = netlist.aig.either(output, netlist.aig.both(probe.enable, i == 0 ? always : probe.outcome));
        }
    }
    return netlist;
}

bool behave_alike(const Design& design, const Netlist& one, const Netlist& other) {
    const std::size_t points = design.table.points.size();
    return are_equivalent(with_probes_as_outputs(one, points), with_probes_as_outputs(other, points), {}) ==
           Answer::yes;
}

std::string random_statement(Random& random, const std::string& target, const std::string& is, int depth) {
    const auto inner = [&] { return random_statement(random, target, is, depth - 1); };
    const std::uint64_t bit = random.below(4);
    const std::uint64_t kind = random.below(depth == 0 ? 3 : 9);
    if (kind == 0) return fmt::format("{} {} a + 8'd{};\n", target, is, random.below(256));
    if (kind == 1) return fmt::format("{}[{}+:3] {} {{s[0], 2'd{}}};\n", target, random.below(6), is, bit);
    if (kind == 2) return fmt::format("{}[s[2:0]] {} a[{}];\n", target, is, bit);
    const std::string first = inner();
    if (kind == 3) return fmt::format("begin if (s[{}] && a[0]) {} end\n", bit, first);
    const std::string second = inner();
    if (kind == 4) return fmt::format("begin if (a[{}]) {} else {} end\n", bit, first, second);
    if (kind == 5) return fmt::format("begin {} {} end\n", first, second);
    if (kind == 6) return fmt::format("case (s[1:0]) 0, 3: {} 1: {} 1, 2: ; endcase\n", first, second);
    const std::string third = inner();
    if (kind == 7) return fmt::format("casez (s) 4'b1?0?: {} default: {} 4'b??01: {} endcase\n", first, second, third);
    return fmt::format("case (1'b1) a[1]: {} s[{}]: {} a[2], a[3]: {} endcase\n", first, bit, second, third);
}

std::string chain_of(std::size_t tests) {
    std::string text = "module top(input [15:0] s, output logic [15:0] y); always_comb\n";
    for (std::size_t i = 0; i < tests; ++i) text += fmt::format("if (s == {}) y = {}; else\n", 7 * i, 31 * i);
    return text + "y = 0; endmodule";
}

void check_too_large(const std::string& text, const std::string& diagnosis) {
    const Source source(text);
    const Error error = error_from([&] { load_design(source.options); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses(diagnosis));
    CHECK_FALSE(error.diagnostic().hint.empty());
}

}  // namespace

TEST_CASE("hilt's cells for a block behave as those of Yosys") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        std::string text = R"(module top(input clk, rst_n, input [3:0] s, input [7:0] a,
                                         output logic [7:0] plain, full, latched, clocked, output logic [7:0] word);
            logic [7:0] mem [4];
            always_ff @(posedge clk) if (s[3]) mem[s[1:0]] <= a; else if (s[2]) word <= mem[a[1:0]];
            always_comb if (a[7]) full = 1; else case (s[0]) 0: full = a; 1: full = ~a; endcase
        )";
        text += "always_comb begin plain = 0;\n" + random_statement(random, "plain", "=", 4) + "end\n";
        text += "always_latch if (a[6])\n" + random_statement(random, "latched", "=", 2);
        text += "always_ff @(posedge clk, negedge rst_n) if (!rst_n) clocked <= 3; else\n";
        text += random_statement(random, "clocked", "<=", 4) + "endmodule";
        CAPTURE(seed, text);
        // Without races, which would make the latch unknown in ways that need not be the same.
        const Source source(text, {.power_up = PowerUp::zero, .has_first_rules = true});
        const Design design = source.design();
        const SourceSet files = design.for_synthesis(Variant::instrumented);
        const Cells cells = synthesise(files, 0);
        const Netlist lowered = build_netlist(Wiring(cells, files, true), design.table, Clocking(design.interface),
                                              source.options, Extent::steps);
        CHECK(behave_alike(design, lowered, design.netlist));
    }
}

TEST_CASE("the netlist of a chain of else-if grows in step with it") {
    const std::size_t small = Source(chain_of(100)).design().netlist.aig.size();
    CHECK(Source(chain_of(400)).design().netlist.aig.size() < 5 * small);
}

TEST_CASE("a long case is read as the same logic, with the same latches") {
    Random random(1);
    std::string sparse;
    std::string priority;
    std::string table;
    for (std::size_t i = 0; i < 10; ++i) {
        sparse += fmt::format("{}, {}: y = a + 8'd{};\n", random.below(1024), 3 * i, i);
        priority += fmt::format("10'b{}1{}: y = 8'd{};\n", std::string(i, '0'), std::string(9 - i, '?'), i);
        table += fmt::format("-{}, {}: y = ~8'd{};\n", 1 + (50 * i), 37 * i, i);
    }
    const std::vector<std::pair<std::string, std::size_t>> cases{
        {"case (s) " + sparse + "default: y = 0;", 0},
        {"case (s) " + sparse, 8},
        {"case (s + 10'd900) " + sparse + "1100: y = 1; default: y = 0;", 0},
        {"case ($signed(s)) default: y = a;" + table, 0},
        {"casez (s) " + priority + "0: y = a;", 0},
        {"casez (s) " + priority, 8},
        {"casex (s) 10'b1x1xxxxxxx: y = a;" + priority + "10'b00000x0000: y = 9; default: ;", 0}};
    for (const auto& [statement, latches] : cases) {
        CAPTURE(statement);
        Source source("module top(input [9:0] s, input [7:0] a, output logic [7:0] y); always @* " + statement +
                          " endcase endmodule",
                      {.power_up = PowerUp::zero});
        const Design design = source.design();
        REQUIRE(design.for_synthesis(Variant::plain).files[1].text.find("(inside)") != std::string::npos);
        CHECK(std::cmp_equal(std::ranges::count(design.netlist.registers, "y", &Register::name), latches));
        source.options.has_first_rules = true;
        if (latches == 0) CHECK(behave_alike(design, design.netlist, source.design().netlist));
    }
}

TEST_CASE("a loop that fills a memory gives it the same first values when it is read at once") {
    const Source source(R"(module top(input clk, we, input [11:0] a, input [4:0] d, output [4:0] y, z);
        logic [4:0] mem [4096:1], part [4096];
        integer i;
        initial begin
            for (i = 4096; i >= 1; i = i - 1) begin mem[i] = -7'sd3; end
            mem[2] = 1;
            for (int k = 0; k < 4095; k++) part[k] = 0;
        end
        always @(posedge clk) if (we) begin mem[a] <= d; part[a] <= d; end
        assign y = mem[a], z = part[a];
    endmodule)");
    const Design design = source.design();
    REQUIRE(design.for_synthesis(Variant::plain).files[1].text.find("mem = '{default") != std::string::npos);
    std::map<std::string, std::string> values;
    for (std::size_t i = 0; i < design.netlist.registers.size(); ++i) {
        const Register& bit = design.netlist.registers[i];
        values[bit.name] += bit.has_initial ? std::to_string(design.netlist.aig.latches()[i].initial ? 1 : 0) : "x";
    }
    std::string expected = "1011110000";
    while (expected.size() < values["mem"].size()) expected += "10111";
    CHECK(values["mem"].size() == 20'480);
    CHECK(values["mem"] == expected);
    CHECK(values["part"] == std::string(20'475, '0') + "xxxxx");
}

TEST_CASE("a design that stands for too much hardware is refused before it is expanded") {
    const std::string top = "module top(input [31:0] a, output logic [31:0] y);\n";
    check_too_large(top + "always_comb for (int i = 0; i < 1000000000; i++) y = a; endmodule",
                    "[too-large] top.sv:2 | 1000000000 rounds");
    check_too_large(top + "always_comb for (int i = 999; i >= 0; i--)\nrepeat (999) y = a; endmodule",
                    "[too-large] top.sv:3 | loops around it");
    check_too_large(top + "always_comb for (logic [3:0] i = 0; i < 16; i++) y = a; endmodule",
                    "[endless-loop] top.sv:2 | cannot hold 16");
    check_too_large(top + "logic [9999999:0] wide; assign y = a; endmodule", "[too-large] top.sv:2 | 'wide'");
    check_too_large(top + "logic [31:0] mem [1 << 24]; assign y = mem[a]; endmodule", "[too-large] top.sv:2 | 'mem'");
    check_too_large(top + "tree #(40) root(); endmodule module tree #(D); if (D > 0) tree #(D - 1) l(), r(); endmodule",
                    "[too-large] top.sv:2 | generate blocks");
    // Neither of these loops is unrolled.
    CHECK_NOTHROW(Source(top + R"(always_comb for (int i = 0; i < 1 << 30; i++) begin y = a; if (i == 2) break; end
        initial if (0) for (int i = 0; i < 1 << 30; i++) ; endmodule)")
                      .table());
}

TEST_CASE("a design with too many gates is refused at its largest operator") {
    check_too_large(
        "module top(input [4095:0] a, b, output [4095:0] y, z); assign z = a + b;\nassign y = a * b; endmodule",
        "[too-large] top.sv:2 | gates");
}

}  // namespace hilt::testing
