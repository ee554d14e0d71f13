// The shapes of blocks with asynchronous controls, and the edges that predicates count.

#include <algorithm>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/host/frontend/verilog/source.hpp"
#include "tests/host/frontend/verilog/stepper.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

Design with_items(const std::string& items, DesignOptions options = {}) {
    options.no_reset = true;
    return Source("module top(input clk, other, r, s, d, output reg q = 0);\n" + items + "\nendmodule\n", options)
        .design();
}

DesignOptions with_state(const std::string& text) {
    return {.predicates = {{.role = Predicate::Role::state, .text = text}}};
}

/// The first predicate in each of the steps.
std::string predicate_in(const Design& design, const Texts& steps) {
    Stepper stepper(design, design.netlist);
    std::string digits;
    for (const std::string& words : steps) {
        stepper.step(words);
        digits += stepper.digit(design.netlist.predicates.at(0));
    }
    return digits;
}

}  // namespace

TEST_CASE("an asynchronous reset is read in any shape") {
    const std::string block = GENERATE(
        "always @(posedge r or posedge clk) if (!r) q <= d; else q <= 0;",
        "always @(posedge clk or posedge r) begin q <= d; if (r == 1) q <= 0; end",
        "always @(posedge clk or posedge r) q <= r ? 1'b0 : d;",
        "always @(posedge clk or posedge r) if (s || r) q <= 0; else q <= d;",
        "always @(posedge clk or negedge (!r)) begin begin $display(d); if (r != 0) q <= 0; else q <= d; end end",
        "wire go; assign go = !r; always @(posedge clk or posedge r) if (go) q <= d; else q <= 0;",
        "always @(posedge clk or posedge r) if (1) begin : b integer i; for (i = 0; i < 2; i++) q <= r ? 0 : d; end",
        "wire low = !r; always @(posedge clk or negedge low) if (r) q <= 0; else q <= d;",
        "wire w = s && !r; always @(posedge clk, posedge r, posedge w) if (r) q <= 0; else if (s) q <= 1; else q <= d;",
        "wire [1:0] v = {r, s}; always_ff @(posedge clk, posedge v[1]) if (v[1]) q <= 0; else q <= d;",
        "localparam P = 1; always @(posedge clk or posedge r) if (P) begin if (r) q <= 0; else q <= d; end else q <= "
        "s;",
        "always @(posedge clk or posedge r) begin : b reg t; if (r) t = 0; else t = t | d; q <= t; end");
    INFO(block);
    const Design design = with_items(block);
    CHECK(Stepper(design, design.netlist).steps("r,d,clk d,,r d,clk r d,d,clk d,") == "0 0 0 1 0 0 0 0 1");
    CHECK(design.table.warnings.empty());
    CHECK(prove_instrumentation(design, Deadline()));
}

TEST_CASE("each test of several asynchronous controls is a decision that takes faults") {
    const Design design = with_items(
        "always @(posedge clk or posedge r or posedge s) if (r) q <= 0; else if (s) q <= 1; else if (d) q <= 0;",
        {.faults = DesignOptions::Faults::assignments_too});
    CHECK(points_of(design.table) == Texts{"top: r", "top: s", "top: d"});
    CHECK(Stepper(design, design.netlist).steps("r s,s,,clk d,") == "0 1 1 1 0");
    CHECK(std::ranges::all_of(design.table.faults->decisions,
                              [](const FaultSite& site) { return site.key.has_value(); }));
}

TEST_CASE("an assignment beside the test of an asynchronous reset is a load, with a warning") {
    const Design design = with_items(
        "reg p; always @(posedge clk or posedge r) begin\nq <= d ^ p;\n"
        "if (r) p <= 0; else p <= s; end");
    REQUIRE(design.table.warnings.size() == 1);
    CHECK_THAT(to_text(design.table.warnings.front(), "warning"), Diagnoses("[stray-load] top.sv:3:1"));
    CHECK(Stepper(design, design.netlist).steps("r,r d") == "0 1");
}

TEST_CASE("a register that only probes read leaves the copies equivalent, though its clock can glitch") {
    const Design design = with_items(R"(
        wire chosen = s ? clk : other;
        reg unread = 0;
        always @(posedge chosen) q <= d;
        always @(posedge chosen) if (unread) unread <= 0; else unread <= 1;)");
    CHECK(prove_instrumentation(design, Deadline()));
}

TEST_CASE("$past looks back to an active edge, over steps that have none") {
    const std::string resets = "always @(posedge clk or posedge r) if (r) q <= 0; else q <= d;";
    CHECK(predicate_in(with_items(resets, with_state("$past(d)")), {"d", "clk d", "", "clk", ""}) == "00110");
    const std::string both_edges = "reg p; always @(posedge clk) p <= d; always @(negedge clk) q <= p;";
    CHECK(predicate_in(with_items(both_edges, with_state("$past(d)")), {"clk d", "clk", "clk", "clk d", ""}) ==
          "01100");
}

TEST_CASE("with several clocks, a sampled function names its own") {
    const std::string items = "reg p; always @(posedge clk) p <= d; always @(negedge other) q <= p;";
    const Texts steps{"other", "clk d", "other d", "d", "other", ""};
    CHECK(predicate_in(with_items(items, with_state("$rose(d, @(negedge other))")), steps) == "011000");
    CHECK(predicate_in(with_items(items, with_state("$past(d, 2, , @(negedge other))")), steps) == "000001");
    for (const char* text :
         {"$past(d)", "$fell(d, @(posedge other))", "$stable(d, @(posedge s))", "$past(d, 1, s, @(posedge clk))"}) {
        INFO(text);
        CHECK_THAT(error_from([&] { with_items(items, with_state(text)); }).what(), Diagnoses("[bad-sampling]"));
    }
    CHECK_THAT(error_from([&] { with_items(items, with_state("other")); }).what(), Diagnoses("[reads-clock] 'other'"));
}

}  // namespace hilt::testing
