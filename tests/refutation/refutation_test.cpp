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
    DesignOptions options{.texts = {{"d.v", circuit.module_text(true)}}, .clocks = {{"clk"}}};
    options.reset_steps = random.one_in(4) ? 2 : 1;
    options.power_up = random.one_in(3) ? PowerUp::zero : PowerUp::unknown;
    if (random.one_in(2)) options.resets_high = {"rst"};
    if (random.one_in(4))
        options.predicates.push_back({.text = !options.resets_high.empty() && random.one_in(2) ? "!rst" : "!(a && b)"});
    return options;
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
            (each.with_assumption || !needs("assume")) && !(each.in_opening && is_opening_excused))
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
    std::size_t proofs = 0;
    std::size_t with_premises = 0;
    std::size_t refuted = 0;
};

void try_to_refute(std::uint64_t seed, Attempts& attempts) {
    const RandomCircuit circuit = random_circuit(seed);
    const DesignOptions options = random_options(circuit, seed);
    std::optional<Design> design;
    try {
        design = load_design(options);
    } catch (const Error& error) {
        if (error.diagnostic().message.find("which level is active") == std::string::npos)
            FAIL_CHECK(seed << error.what());
        return;
    }
    const std::vector<Point>& points = design->table.points;
    const Findings findings = explain_holes(*design, objectives_of(points), {.search = {.most_effort = 1}});

    Surroundings surroundings{.reset_edges = *options.reset_steps};
    for (const Reset& reset : design->interface.resets) {
        if (reset.name == "rst") surroundings.reset_level = reset.active_high;
    }
    if (!options.predicates.empty()) surroundings.assumption = options.predicates.front().text;
    const std::vector<Shown> shown = run_freely(circuit, surroundings, seed);
    ++attempts.designs;

    const auto judge = [&](PointId id, const Finding& finding, const auto& is_refuted) {
        const auto formula = std::ranges::find(circuit.formulas, points[id].place.line, &Formula::line);
        if (finding.proof == ProofMethod::none || formula == circuit.formulas.end()) return;
        ++attempts.proofs;
        attempts.with_premises += finding.premises.empty() ? 0 : 1;
        const auto index = static_cast<std::size_t>(formula - circuit.formulas.begin());
        if (!is_refuted(*formula, shown_under(finding, circuit, index, shown))) return;
        ++attempts.refuted;
        FAIL_CHECK(fmt::format("seed {}, line {}: Icarus refutes \"{}\"\n{}", seed, formula->line, finding.reason,
                               options.texts.front().text));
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

TEST_CASE("Icarus refutes no proof, whenever inputs, resets and the clock change", "[slow]") {
    const char* given = std::getenv("HILT_SEEDS");
    const std::string seeds = given != nullptr ? given : "0,40";
    const std::uint64_t first = std::stoull(seeds);
    const std::uint64_t count = std::stoull(seeds.substr(seeds.find(',') + 1));
    Attempts attempts;
    for (std::uint64_t seed = first; seed < first + count; ++seed) try_to_refute(seed, attempts);
    fmt::print("{} designs, {} proofs, {} with premises, {} refuted\n", attempts.designs, attempts.proofs,
               attempts.with_premises, attempts.refuted);
    // A hilt that proved nothing would pass too.
    CHECK(attempts.with_premises >= count / 2);
}

}  // namespace hilt::testing
