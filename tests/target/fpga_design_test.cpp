// The design as it goes into an FPGA, run in Icarus and held to the netlist. That needs no place and route.

#include "host/frontend/synthesis/fpga_design.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "hil/board/unpack.hpp"
#include "hil/core/clocking.hpp"
#include "host/frontend/load.hpp"
#include "host/run/prediction/predictor.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

Design clocked_design(std::string_view text, const std::vector<GivenClock>& clocks = {}) {
    const Workspace work;
    return load_design({.files = {work.write("m.sv", text)}, .clocks = clocks});
}

/// Plays the test's steps, with a pulse for each tick, and prints each response.
std::string pulsing_bench(const Design& design, const DesignModule& module, const Test& test) {
    std::string steps;
    const Clocking clocking(design.interface);
    Ticker ticker(clocking);
    for (const Row& row : test.rows) {
        const ClockSet ticks = ticker.ticks(row.inputs.words());
        steps += fmt::format("step('h{}, {});\n", row.inputs.hex(), ticks);
        ticker.advance(ticks);
    }
    return fmt::format(R"(
        module bench;
          reg [{0}-1:0] clocks = 0, ticks = 0;
          reg [{1}-1:0] inputs = 'h{2};
          wire [{3}-1:0] outputs;
          wire [{4}-1:0] probes;
          hilt_design design_u (clocks, ticks, inputs, outputs, probes);
          task step(input [{1}-1:0] next, input [{0}-1:0] due);
            #1 {{inputs, ticks}} = {{next, due}};
            #1 $display("%b", {{probes, outputs}});
            clocks = ticks;
            #1 clocks = 0;
          endtask
          initial begin {5} end
        endmodule)",
                       module.clocks.size(), module.idle_inputs.width(), module.idle_inputs.hex(), module.output_width,
                       module.probe_width, steps);
}

std::vector<std::uint64_t> responses_in_icarus(const Design& design, const DesignModule& module, const Test& test) {
    const Workspace work;
    work.write("all.sv", module.verilog + pulsing_bench(design, module, test));
    const ProcessResult built = run_process({{"iverilog", "-g2012", "-o", "all.vvp", "all.sv"}, work.path()});
    INFO(built.output);
    REQUIRE(built.ok());
    std::istringstream lines(run_process({{"vvp", "all.vvp"}, work.path()}).output);
    std::vector<std::uint64_t> responses;
    for (std::string line; lines >> line;) {
        REQUIRE(line.find_first_not_of("01") == std::string::npos);
        Bits bits(line.size());
        for (std::size_t i = 0; i < line.size(); ++i) bits.set(i, line[line.size() - 1 - i] == '1');
        responses.insert(responses.end(), bits.words().begin(), bits.words().end());
    }
    return responses;
}

/// The designs have no unknown bits, so every output and every evaluation must be the netlist's.
void check_against_netlist(const Design& design) {
    constexpr std::size_t steps = 400;
    const std::size_t inputs = design.interface.input_width();
    const std::size_t outputs = design.interface.output_width();
    std::mt19937_64 random(17);
    Test test;
    while (test.rows.size() < steps) {
        const Bits any(inputs, random());
        test.rows.push_back({design.interface.with_reset(any, random() % 16 == 0), Masked::unchecked(outputs)});
    }
    Block block;
    Cutter(std::span(&test, 1), inputs, outputs, steps).next(block);
    Predictor predictor(design, true);
    Prediction predicted;
    predictor.predict(block, predicted);

    const FpgaDesign fpga = make_fpga_design(design, Variant::instrumented);
    const std::vector<std::uint64_t> responses = responses_in_icarus(design, fpga.module, test);
    REQUIRE(responses.size() == steps * words_for(outputs + fpga.module.probe_width));
    const RecordLayout no_fields;
    Played played;
    unpack_responses(block.pieces.front(), responses, {.output_width = outputs, .probe_width = fpga.module.probe_width},
                     fpga.probes, &no_fields, played);
    CHECK(std::ranges::none_of(predicted.unknown_outputs, std::identity()));
    CHECK(played.outputs == predicted.outputs);

    std::set<Played::Loose> wanted;
    for (std::size_t step = 0; step < steps; ++step) {
        const std::size_t first = step * predictor.layout().words;
        for (const Predictor::Field& field : predictor.fields()) {
            const auto [enabled, outcome, conditions] =
                field.read(&predicted.records[first], &predicted.unknown_records[first]);
            if (enabled.value()) wanted.insert({step, {field.point, conditions.value, outcome.value()}});
        }
    }
    CHECK(wanted.size() > steps / 8);
    CHECK(played.loose.size() == wanted.size());
    CHECK(std::ranges::equal(played.loose, wanted));
}

std::string refusal_on_board(std::string_view body) {
    const Design design =
        clocked_design(fmt::format("module m(input a, b, s, d, output reg q = 0);\n{}\nendmodule", body));
    return error_from([&] { make_fpga_design(design, Variant::plain); }).what();
}

}  // namespace

TEST_CASE("in an FPGA, a plain clock may rest while its asynchronous reset acts") {
    check_against_netlist(clocked_design(R"(
        module m(input a, input clk, rst_n, b, output reg [2:0] count = 0, output reg seen = 0,
                 output reg [1:0] part = 0);
          always @(negedge clk or negedge rst_n) if (!rst_n) count <= 5; else if (a && b) count <= count + 1;
          always @(negedge clk) seen <= count[0] || a;
          always @(negedge clk or negedge rst_n) if (!rst_n) part[0] <= 1; else part <= {part[0], a};
        endmodule)"));
}

TEST_CASE("in an FPGA, no asynchronous control or latch acts before the first step") {
    const Design design = clocked_design(R"(
        module m(input d, clk, go, mask, shut, output reg q = 0, armed = 1, held = 1);
          wire preset = !go && armed;
          always @(posedge clk) armed <= mask;
          always @(posedge clk or posedge preset) if (preset) q <= 1; else q <= d;
          always_latch if (!shut) held = d;
        endmodule)");
    CHECK(make_fpga_design(design, Variant::plain).module.idle_inputs == Bits(5, 0b01010));
}

TEST_CASE("in an FPGA, clocks tick together, on either edge, and their levels are data") {
    const std::string text = R"(
        module m(input a, d, b, c, output reg x = 0, y = 1, p = 0, n = 0, hit = 0, output pin, output [1:0] word);
          reg [1:0] words[0:3];
          reg held = 1;
          initial for (int i = 0; i < 4; i++) words[i] = i;
          always @(posedge a) if (d || x) x <= y;
          always @(negedge b) y <= x ^ d;
          always @(posedge c) p <= d ? !p : x;
          wire inverse = !c;
          always @(posedge inverse) n <= p && y;
          always @(negedge c) words[{x, y}] <= {p, d};
          always @(posedge a) hit <= p != n;
          always_latch if (c) held = d;
          assign pin = c ? p : held;
          assign word = words[{p, n}];
        endmodule)";
    check_against_netlist(clocked_design(text));
    check_against_netlist(clocked_design(text, {{"a", 4}, {"c", 6, 4}}));
}

TEST_CASE("in an FPGA, gates are enables, and their own decisions are measured") {
    const std::string gates = R"(
        module gate(input clk, on, force_on, output gated);
          reg open = 0;
          always_latch if (!clk) open = on || force_on;
          assign gated = clk && open;
        endmodule
        module m(input clk, e, f, d, output reg fast = 0, q = 0, deep = 0, other = 0, output [1:0] word);
          wire outer;
          reg [1:0] words[0:1];
          initial for (int i = 0; i < 2; i++) words[i] = i;
          gate outer_u(clk, e, fast, outer);
          always @(posedge clk) fast <= d && !fast;
          always @(posedge outer) q <= d ? fast : !q;
          always @(posedge outer) words[d] <= {q, fast};
          assign word = words[e];)";
    const Design pulsed = clocked_design(gates + "endmodule");
    CHECK(pulsed.interface.has_plain_clock());
    check_against_netlist(pulsed);

    const Design toggled = clocked_design(gates + R"(
          wire inner;
          gate inner_u(outer, f, q, inner);
          always @(posedge inner) deep <= deep ^ (d || e);
          reg shut = 0;
          always_latch if (clk) shut = f;
          wire high_when_off = clk || shut;
          always @(negedge high_when_off) if (d) other <= !other;
        endmodule)");
    CHECK_FALSE(toggled.interface.has_plain_clock());
    check_against_netlist(toggled);
}

TEST_CASE("what a board cannot clock safely is refused by name, at its place") {
    CHECK_THAT(refusal_on_board("reg half = 0; always @(posedge a) half <= !half;\nalways @(posedge half) q <= d;"),
               Diagnoses("[board-divided-clock] m.sv:3: | enable"));
    CHECK_THAT(refusal_on_board("wire picked = s ? a : b;\nalways @(posedge picked) q <= !q;"),
               Diagnoses("[board-multiplexed-clock] m.sv:3: | 'a' and 'b'"));
    CHECK_THAT(refusal_on_board("reg r = 0; always @(posedge a) r <= d; wire gated = a & r;\n"
                                "always @(posedge gated) q <= d;"),
               Diagnoses("[board-bare-gate] m.sv:3: | latch"));
    CHECK_THAT(refusal_on_board("reg r = 0, f = 0; always @(posedge a) f <= d;\n"
                                "always_latch if (a) r = q ^ f; always_latch if (!a) q = r;"),
               Diagnoses("[board-latch-loop] m.sv:3:"));
    CHECK_THAT(refusal_on_board("always @(posedge a or posedge s) if (s) q <= b; else q <= d;"),
               Diagnoses("[board-asynchronous-load] m.sv:2:"));
    CHECK_THAT(refusal_on_board("reg r = 0; always @(posedge a) r <= d;\nalways_latch if (a && s) q = r;"),
               Diagnoses("[board-gated-latch] m.sv:3: | 'a'"));
    CHECK_THAT(refusal_on_board("reg r = 0; always @(posedge a) r <= d; wire clear = a && r;\n"
                                "always @(posedge b or posedge clear) if (clear) q <= 0; else q <= d;"),
               Diagnoses("[board-clocked-reset] m.sv:3: | 'a'"));
}

}  // namespace hilt::testing
