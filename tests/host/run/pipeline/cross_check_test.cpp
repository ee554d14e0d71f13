// Each cross-check is shown something true, which it must accept, and something doctored, which it must not.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/frontend/load.hpp"
#include "host/model/coverage/pairs.hpp"
#include "host/run/pipeline/credit.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

Design gate() {
    const Workspace workspace;
    return load_design(
        {.files = {workspace.write("gate.sv", "module gate(input a, b, output y);\nassign y = a && b;\nendmodule")}});
}

/// What the netlist gives for a step in which both inputs are 1.
PlayedBlock both_high(Predictor& predictor) {
    const Test test{"both", {{Bits(2, 3), Masked::unchecked(1)}}};
    PlayedBlock played{.opening_steps = {0}, .simulated = {.steps = 1}};
    Cutter({&test, 1}, 2, 1, 1).next(played.block);
    predictor.predict(played.block, played.predicted);
    return played;
}

/// Bit 0 is `a`.
Sighting seen(unsigned conditions, bool outcome) {
    return {.conditions = Bits(2, conditions), .outcome = outcome};
}

void check_is_loud(const std::function<void()>& action, const std::string& words) {
    const Error error = error_from(action);
    CHECK(error.status() == ExitStatus::tool_failed);
    CHECK(error.diagnostic().place.line > 0);
    CHECK_THAT(error.what(), Diagnoses("[disagreement]") && ContainsSubstring(words));
}

}  // namespace

TEST_CASE("a step that the netlist, the tree and the target do not agree on is an error") {
    Design design = gate();
    std::vector<Evaluation> measured{{0, Bits(2, 3), true}};
    const auto check = [&] {
        const Simulators none;
        Pipeline pipeline(design, none, 1);
        PlayedBlock played = both_high(pipeline.predictor(true));
        played.simulated.records.resize(1);
        for (const Evaluation& evaluation : measured) played.simulated.loose.push_back({0, evaluation});
        std::size_t credited = 0;
        Credit credit(pipeline, Probes::simulator);
        credit.on_credit = [&](PointId, const Sighting&, bool) { ++credited; };
        credit.take(played);
        return credited;
    };
    REQUIRE(check() == 1);
    Probe& probe = design.netlist.probes.at(0);
    std::string words = "in test both, step 0, the netlist executes it";

    SECTION("the target measures nothing") {
        measured.clear();
    }
    SECTION("the target measures other conditions") {
        measured[0].conditions.flip(1);
    }
    SECTION("the target measures another outcome") {
        measured[0].outcome = false;
    }
    SECTION("the netlist has another condition") {
        probe.conditions[0] = !probe.conditions[0];
    }
    SECTION("the netlist has another outcome") {
        probe.outcome = !probe.outcome;
    }
    SECTION("the target measures one evaluation too many") {
        measured.insert(measured.begin(), {0, Bits(2, 1), false});
        words = "with conditions 10 and outcome 0, and the netlist does not";
    }
    SECTION("the netlist does not execute it") {
        probe.enable = never;
        words = "and the netlist does not";
    }
    SECTION("the tree is another") {
        Tree& tree = design.table.points[0].tree;
        tree.add({Tree::Op::negation, static_cast<std::uint32_t>(tree.nodes().size() - 1)});
        words = "which its tree does not give";
    }
    check_is_loud(check, words);
}

TEST_CASE("an output that the netlist and the target do not agree on is an error") {
    Design design = gate();
    const auto check = [&] {
        Predictor predictor(design, false);
        const PlayedBlock played = both_high(predictor);
        check_outputs(design, played.block, played.predicted, std::vector<std::uint64_t>{1});
    };
    REQUIRE_NOTHROW(check());
    design.netlist.outputs[0] = !design.netlist.outputs[0];
    check_is_loud(check, "output 'y' is 0 in the netlist and 1 on the target");
}

TEST_CASE("findings that the measurements contradict are an error") {
    const Design design = gate();
    Pairs pairs(design.table.points, Criterion::masking);
    pairs.add(0, seen(3, true), true);
    pairs.add(0, seen(2, false), true);
    const Finding proof{ProofMethod::induction, "a doctored proof"};
    Findings findings{{Objective::of(ConditionId{0, 1}), {.reason = "not found"}}};
    const Coverage coverage = pairs.conclude(findings);
    CHECK(coverage[0].status == Status::covered);
    CHECK(coverage[1].status == Status::unknown);
    std::string words = "measured what was proved unreachable: a doctored proof";

    SECTION("a measured pair was proved impossible") {
        findings[Objective::of(ConditionId{0, 0})] = proof;
    }
    SECTION("a measured branch was proved impossible") {
        findings[Objective::of(Branch{0, false})] = proof;
    }
    SECTION("a promised pair was not measured") {
        findings.clear();
        words = "did not measure what a test was generated for";
    }
    check_is_loud([&] { return pairs.conclude(findings); }, words);
}

TEST_CASE("both outcomes cover the branches, but a condition needs a pair of known values") {
    const Design design = gate();
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        Pairs pairs(design.table.points, criterion);
        pairs.add(0, seen(3, true), true);
        pairs.add(0, seen(0, false), true);
        pairs.add(0, seen(1, false), false);
        CHECK(pairs.holes() == Objectives{Objective::of(ConditionId{0, 0}), Objective::of(ConditionId{0, 1})});
        pairs.add(0, seen(1, false), true);
        CHECK(pairs.holes() == Objectives{Objective::of(ConditionId{0, 0})});
    }
}

}  // namespace hilt::testing
