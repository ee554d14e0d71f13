// Large designs: what hilt does in place of Yosys's slow ways, and the limits.

#include <cstdint>
#include <string>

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

TEST_CASE("a design with too many gates is refused at its largest operator") {
    check_too_large(
        "module top(input [4095:0] a, b, output [4095:0] y, z); assign z = a + b;\nassign y = a * b; endmodule",
        "[too-large] top.sv:2 | gates");
}

}  // namespace hilt::testing
