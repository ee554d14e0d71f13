// HILT_SEEDS=FIRST,COUNT tries other designs than the usual few.

#include <algorithm>
#include <cstdlib>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/refutation/bench.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

DesignOptions random_options(const RandomCircuit& circuit, std::uint64_t seed) {
    Random random(~seed);
    DesignOptions options{.texts = {{"d.v", circuit.module_text(false)}}};
    if (random.one_in(2)) options.reset_steps = random.one_in(2) ? 2 : 1;
    const auto clocks = [&](std::string_view name) {
        return circuit.items.find(fmt::format("edge {})", name)) != std::string::npos;
    };
    if (clocks("clk") && clocks("clk2") && random.one_in(2)) {
        const std::uint64_t period = 1 + random.below(3);
        options.clocks = {{"clk", 1 + random.below(2)}, {"clk2", period, random.below(period)}};
    }
    options.power_up = random.one_in(3) ? PowerUp::zero : PowerUp::unknown;
    if (random.one_in(2)) options.resets_high = {"rst"};
    if (random.one_in(4))
        options.predicates.push_back({.text = !options.resets_high.empty() && random.one_in(2) ? "!rst" : "!(a && b)"});
    return options;
}

/// `rst` may be read as data, so that it looks like a reset at both levels.
Design load_random(DesignOptions& options) {
    try {
        return load_design(options);
    } catch (const Error& error) {
        if (std::string_view(error.what()).find("[unclear-reset]") == std::string_view::npos) throw;
    }
    options.no_reset = true;
    return load_design(options);
}

/// The values that Icarus has shown for a formula, in runs that keep to a proof's premises.
std::set<unsigned> shown_under(const Finding& proof, const RandomCircuit& circuit, std::size_t formula,
                               const std::vector<Shown>& shown) {
    const auto needs = [&](std::string_view start) {
        return std::ranges::any_of(proof.premises, [&](const std::string& text) { return text.starts_with(start); });
    };
    const bool needs_zero = needs("power-up zero");
    const bool needs_reset = needs("reset rst ");
    const bool is_opening_excused = needs_reset && !needs_zero && circuit.formulas[formula].reads_undefined;
    std::set<unsigned> values;
    for (const Shown& each : shown) {
        if (each.formula == formula && (each.from_zero || !needs_zero) && (each.with_reset || !needs_reset) &&
            (each.with_ratio || !needs("clock")) && (each.with_assumption || !needs("assume")) &&
            !(each.in_opening && is_opening_excused))
            values.insert(each.values);
    }
    return values;
}

bool has_masking_pair(const Formula& formula, unsigned bit, const std::set<unsigned>& values) {
    const auto decides = [&](unsigned vector) { return formula.outcome(vector) != formula.outcome(vector ^ bit); };
    return std::ranges::any_of(values, [&](unsigned low) {
        return std::ranges::any_of(values, [&](unsigned high) {
            return (low & bit) == 0 && (high & bit) != 0 && decides(low) && decides(high) &&
                   formula.outcome(low) != formula.outcome(high);
        });
    });
}

struct Attempts {
    std::size_t designs = 0;
    std::size_t with_other_clocking = 0;
    std::size_t proofs = 0;
    std::size_t with_premises = 0;
    std::size_t refuted = 0;
};

void try_to_refute(std::uint64_t seed, Attempts& attempts) {
    const RandomCircuit circuit = random_circuit(seed);
    DesignOptions options = random_options(circuit, seed);
    INFO("seed " << seed << "\n" << options.texts.front().text);
    const Design design = load_random(options);
    const std::vector<Point>& points = design.table.points;
    const Findings findings = explain_holes(design, objectives_of(points), {.search = {.most_effort = 1}});

    Surroundings surroundings{.reset_rounds = design.interface.reset_steps, .clocks = design.interface.clocks};
    for (const Reset& reset : design.interface.resets) {
        if (reset.name == "rst") surroundings.reset_level = reset.active_high;
    }
    if (!options.predicates.empty()) surroundings.assumption = options.predicates.front().text;
    const std::vector<Shown> shown = run_freely(circuit, surroundings, seed);
    ++attempts.designs;
    if (!design.interface.has_plain_clock() || design.interface.has_derived_clocks) ++attempts.with_other_clocking;

    const auto judge = [&](PointId id, const Finding& finding, const auto& is_refuted) {
        const auto formula = std::ranges::find(circuit.formulas, points[id].place.line, &Formula::line);
        if (finding.proof == ProofMethod::none || formula == circuit.formulas.end()) return;
        ++attempts.proofs;
        attempts.with_premises += finding.premises.empty() ? 0 : 1;
        const auto index = static_cast<std::size_t>(formula - circuit.formulas.begin());
        if (!is_refuted(*formula, shown_under(finding, circuit, index, shown))) return;
        ++attempts.refuted;
        FAIL_CHECK(fmt::format("line {}: Icarus refutes \"{}\"", formula->line, finding.reason));
    };
    for (const auto& [objective, finding] : findings) {
        judge(objective.point, finding, [row = objective](const Formula& formula, const auto& values) {
            if (row.is_condition()) return has_masking_pair(formula, 1U << row.index, values);
            return std::ranges::any_of(
                values, [&](unsigned vector) { return formula.outcome(vector) == row.branch().outcome; });
        });
    }
}

}  // namespace

TEST_CASE("what only a pulse or a coincidence reaches is never proved unreachable") {
    const std::string pulsed = R"(module d(input clk, d, output reg z = 1, l = 0);
        reg a = 0, b = 0;
        always @(posedge clk) a <= d;
        always @(posedge a) b <= 1;
        wire [1:0] clear = {a, a} & ~{b, b};
        always @(posedge clk, posedge clear[0]) if (clear[0]) z <= 0; else z <= z;
        always @* if (clear[1]) l = 1;
        endmodule)";
    const std::string together = R"(module d(input a, input [1:0] c, output hit);
        reg x = 0, y = 1;
        always @(posedge a) x <= y;
        always @(posedge c[0]) y <= x;
        assign hit = x && !y;
        endmodule)";
    for (const std::string& text : {pulsed, together}) {
        const Design design = load_design({.texts = {{"d.v", text}}});
        const Findings findings = explain_holes(design, objectives_of(design.table.points), {});
        CHECK(findings.size() >= 4);
        for (const auto& [objective, finding] : findings) {
            INFO(design.table.points[objective.point].text << ": " << finding.reason);
            CHECK(finding.proof == ProofMethod::none);
        }
    }
}

TEST_CASE("Icarus refutes no proof, whenever inputs, resets and clocks change", "[slow]") {
    const char* given = std::getenv("HILT_SEEDS");
    const std::string seeds = given != nullptr ? given : "0,40";
    const std::uint64_t first = std::stoull(seeds);
    const std::uint64_t count = std::stoull(seeds.substr(seeds.find(',') + 1));
    Attempts attempts;
    for (std::uint64_t seed = first; seed < first + count; ++seed) CHECK_NOTHROW(try_to_refute(seed, attempts));
    fmt::print("{} designs, {} with more than a plain clock, {} proofs, {} with premises, {} refuted\n",
               attempts.designs, attempts.with_other_clocking, attempts.proofs, attempts.with_premises,
               attempts.refuted);
    // A hilt that proved nothing would pass too.
    CHECK(attempts.with_premises >= count / 2);
    CHECK(attempts.with_other_clocking >= count / 4);
}

}  // namespace hilt::testing
