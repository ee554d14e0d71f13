// Which steps and bits earn coverage, and which are compared.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/app/jobs/jobs.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

constexpr std::string_view keeper = R"(module keeper(input clk, rst, a, b, output y, z, output logic q);
    logic unreset;
    always_ff @(posedge clk) q <= rst ? 1'b0 : a;
    always_ff @(posedge clk) unreset <= unreset;
    assign y = a && b;
    assign z = unreset || b;
endmodule)";

constexpr std::string_view vague = R"(module vague(input a, b, output t, y);
    assign t = a ? 1'b1 : 1'bx;
    assign y = t && b;
endmodule)";

struct CreditBench {
    explicit CreditBench(std::string_view source) { options.design.files = {workspace.write("design.sv", source)}; }
    [[nodiscard]] Report run(std::string_view vectors) const {
        return run_vectors(options, workspace.write("tests.csv", vectors), 600);
    }
    [[nodiscard]] Report generate() const { return run_mcdc(options, {.timeout = 600}); }

    Workspace workspace;
    SessionOptions options;
};

/// A letter for each condition of a decision: `c` for covered, `u` for unreachable, `?` for unknown.
std::string statuses(const Report& report, std::string_view decision) {
    const auto point = std::ranges::find(report.points, decision, &Point::text);
    std::string letters;
    for (const ObjectiveResult& result :
         results_of(report.coverage, ObjectiveKind::condition, static_cast<PointId>(point - report.points.begin()))) {
        letters += result.status == Status::covered ? 'c' : (result.status == Status::unreachable ? 'u' : '?');
    }
    return letters;
}

bool warns(const Report& report, std::string_view words) {
    return std::ranges::any_of(report.warnings,
                               [&](const Diagnostic& it) { return it.message.find(words) != std::string::npos; });
}

}  // namespace

TEST_CASE("the opening steps earn what rests on no undefined register") {
    CreditBench bench(keeper);
    bench.options.design.reset_steps = 2;
    const std::string_view in_opening = "rst,a,b\n1,1,1\n1,0,1\n0,1,0\n";
    CHECK(statuses(bench.run(in_opening), "a && b") == "cc");
    CHECK(statuses(bench.run(in_opening), "unreset || b") == "??");
    bench.options.design.power_up = PowerUp::zero;
    CHECK(statuses(bench.run(in_opening), "unreset || b") == "uc");
}

TEST_CASE("generated tests hold reset for the opening steps, and leave those unchecked") {
    CreditBench bench(keeper);
    bench.options.design.reset_steps = 3;
    bench.options.design.power_up = PowerUp::zero;
    const Report report = bench.generate();
    CHECK(statuses(report, "a && b") == "cc");
    for (const Test& test : report.tests) {
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            if (step < 3) CHECK(row.inputs[report.interface.resets.at(0).offset]);
            CHECK(row.expected.care.count() == (step < 3 ? 0 : 3));
            step += row.repeat;
        }
    }
}

TEST_CASE("a test that does not open with reset is checked, and earns nothing if the reset was named") {
    CreditBench bench(keeper);
    const std::string_view passing = "rst,a,b\n0,0,0\n1,1,1\n0,0,1\n0,1,0\n";
    CHECK(statuses(bench.run(passing), "a && b") == "cc");
    bench.options.design.resets_high = {"rst"};
    CHECK(statuses(bench.run(passing), "a && b") == "??");
    const Report report = bench.run("rst,a,b,y\n0,0,0,0\n1,1,1,1\n0,0,1,0\n0,1,0,1\n");
    CHECK(warns(report, "reset"));
    CHECK(tallies_of(report.coverage).branches().covered == 0);
    CHECK(statuses(report, "a && b") == "??");
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].mismatches[0].step == 3);
}

TEST_CASE("a user's expected value is compared in step 0 too") {
    const Report report = CreditBench(keeper).run("rst,a,b,y\n1,1,1,0\n");
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].mismatches[0].step == 0);
}

TEST_CASE("an x in the source is not credited") {
    const CreditBench bench(vague);
    CHECK(statuses(bench.run("a,b\n1,1\n1,0\n0,1\n0,0\n"), "t && b") == "?c");
    CHECK(statuses(bench.generate(), "t && b") == "?c");
}

TEST_CASE("an x in the source fails what is expected of it, unless that was only recorded") {
    CreditBench bench(vague);
    SECTION("with a vector file") {
        const Report report = bench.run("a,b,t,y\n0,0,0,0\n0,1,1,1\n0,1,0,0\n1,1,1,1\n");
        CHECK(report.failures.at(0).mismatch_count == 5);
    }
    SECTION("with recorded values") {
        const Report report =
            bench.run("a,b,t,y,origin\n0,0,0,0,recorded\n0,1,1,1,recorded\n0,1,0,0,recorded\n1,1,1,1,\n");
        CHECK(report.failures.empty());
        CHECK(report.checked_bits == 2);
        CHECK(warns(report,
                    "the vector file expects a value where the design gives x, first for 't' in test t0, step 0"));
        CHECK(warns(report, "5 bits were not compared"));
    }
    SECTION("with a model") {
        bench.options.model = bench.workspace.write("model.cpp", R"(#include "hilt_model.hpp"
            struct Model { void step(const hilt::Inputs&, hilt::Outputs& out) { out.t = 1; } };
            HILT_MODEL(Model);)");
        const Report report = bench.run("a,b\n1,0\n0,0\n");
        CHECK(report.failures.at(0).mismatches.at(0).step == 1);
        CHECK(to_text(report.failures.at(0).mismatches.at(0).seen()) == "x");
    }
}

TEST_CASE("with an unknown power-up, nothing rests on a register that reset does not define") {
    CreditBench bench(keeper);
    const std::string_view vectors = "rst,a,b,z\n1,0,1,1\n0,0,0,1\n";
    bench.options.design.power_up = PowerUp::zero;
    const Report from_zero = bench.generate();
    CHECK(from_zero.registers_without_reset.size() == 1);
    CHECK(statuses(from_zero, "unreset || b") == "uc");
    CHECK(bench.run(vectors).failures.size() == 1);

    bench.options.design.power_up = PowerUp::unknown;
    const Report from_unknown = bench.generate();
    CHECK(statuses(from_unknown, "unreset || b") == "??");
    CHECK(statuses(from_unknown, "a && b") == "cc");
    CHECK(to_text(bench.run(vectors).failures.at(0).mismatches.at(0).seen()) == "x");
}

}  // namespace hilt::testing
