// Tests, proofs and certificates for random designs with two clocks. HILT_SEEDS raises the number of designs.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "host/check/checker/invariant.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/certificates/certify.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/host/generate/mcdc/clocked_bits.hpp"

namespace hilt::testing {
namespace {

std::uint64_t clocked_designs() {
    const char* text = std::getenv("HILT_SEEDS");
    return text == nullptr ? 12 : std::stoull(text);
}

DesignOptions clocked_options(const ClockedBits& bits, std::uint64_t seed) {
    DesignOptions options{.texts = {{"bits.v", bits.source()}}, .clocks = {{"a"}, {"b"}}, .resets_high = {"rst"}};
    if (seed % 3 == 2) options.clocks = {{"a", 2}, {"b", seed % 2 == 0 ? 4U : 6U, seed % 4}};
    if (seed % 4 == 1) options.power_up = PowerUp::zero;
    return options;
}

/// No run under the proof's own premises may show it: after the opening, or within it with known bits.
void try_to_refute(const Finding& proof, std::size_t watch, const ClockedBits& bits, const Interface& interface) {
    const auto lists = [&](const char* start) {
        return std::ranges::any_of(proof.premises, [&](const std::string& text) { return text.starts_with(start); });
    };
    Runs runs{lists("power-up") ? Runs::Start::zero : Runs::Start::any, lists("reset"), lists("clocks")};
    runs.skips_opening = runs.start == Runs::Start::any;
    CHECK_FALSE(true_watches(bits, interface, runs).contains(watch));
    if (runs.start == Runs::Start::any) runs.start = Runs::Start::unknown;
    runs.skips_opening = false;
    CHECK_FALSE(true_watches(bits, interface, runs).contains(watch));
}

void check_certificates(const Design& design, const DesignOptions& options, const Findings& findings) {
    Report report;
    report.points = design.table.points;
    for (const auto& [objective, finding] : findings) {
        if (finding.is_proof()) report.coverage.push_back({objective, Status::unreachable, {}, finding});
    }
    certify(design, options, report, {});
    CHECK(report.warnings.empty());
    const check::Json proofs = check::Json::parse(report.certificates);
    for (const check::Json& entry : proofs.at("invariants")) CHECK(check::Invariant(entry, design).flaw().empty());
}

}  // namespace

TEST_CASE("a synchronous reset is inferred behind any clock, and is held until it has acted") {
    struct Case {
        const char* body;
        std::size_t steps;
        std::vector<GivenClock> clocks;
        std::optional<std::size_t> pulses;
    };
    constexpr const char* of_b = "always @(posedge a) p <= d; always @(posedge b) q <= rst_n & d;";
    constexpr const char* of_both_edges = "always @(posedge a) p <= d; always @(negedge a) q <= rst_n & p;";
    const auto [body, steps, clocks, pulses] = GENERATE_COPY(
        Case{of_b, 1}, Case{of_b, 4, {{"a", 2}, {"b", 8, 6}}}, Case{of_b, 8, {{"a", 2}, {"b", 8, 6}}, 2},
        Case{of_both_edges, 2}, Case{of_both_edges, 6, {}, 3},
        // From the other level, the falling edge comes too early.
        Case{"always @(posedge a) p <= rst_n; always @(negedge a) q <= p & d;", 4},
        Case{"reg half = 1; always @(posedge a) half <= !half; always @(posedge half) q <= rst_n & d;", 1});
    CAPTURE(body);
    const std::string text = std::string("module t(input a, b, rst_n, d, output reg p, q); ") + body + " endmodule\n";
    const Interface interface =
        load_design({.texts = {{"t.v", text}}, .clocks = clocks, .reset_steps = pulses}).interface;
    REQUIRE(interface.resets.size() == 1);
    CHECK_FALSE(interface.resets.front().active_high);
    CHECK(interface.opening_steps() == steps);
}

TEST_CASE("tests and proofs for two clocks agree with brute force", "[slow]") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, clocked_designs()));
    const ClockedBits bits(seed);
    CAPTURE(seed, bits.source());
    const DesignOptions options = clocked_options(bits, seed);
    const Design design = load_design(options);
    const Interface& interface = design.interface;
    const Findings findings = generate_mcdc(design, {.search = {.seed = seed}}).findings;

    const bool is_zero = options.power_up == PowerUp::zero;
    const std::set<std::size_t> testable = true_watches(
        bits, interface, {.start = is_zero ? Runs::Start::zero : Runs::Start::unknown, .is_generated = true});
    const std::set<std::size_t> possible =
        true_watches(bits, interface, {is_zero ? Runs::Start::zero : Runs::Start::any});
    std::size_t watched = 0;
    for (PointId id = 0; id < design.table.points.size(); ++id) {
        const std::size_t watch = design.table.points[id].place.line - 2;
        if (watch >= bits.watches.size()) continue;
        ++watched;
        const auto finding = findings.find(Objective::of(Branch{id, true}));
        CAPTURE(watch, finding == findings.end() ? "" : finding->second.reason);
        CHECK((finding == findings.end()) == testable.contains(watch));
        if (finding == findings.end()) continue;
        if (finding->second.is_proof()) try_to_refute(finding->second, watch, bits, interface);
        if (!possible.contains(watch)) CHECK(finding->second.is_proof());
    }
    CHECK(watched == bits.watches.size());
    check_certificates(design, options, findings);
}

}  // namespace hilt::testing
