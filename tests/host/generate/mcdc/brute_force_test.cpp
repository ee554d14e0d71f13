// Random designs, judged by an interpreter that tries everything. HILT_SEEDS raises the number of designs, and
// HILT_FIRST_SEED picks where they start. With HILT_SEEDS=1 the design is printed.

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "host/app/jobs/jobs.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/faults/observable.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/host/generate/mcdc/interpreter.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Names = std::set<std::string>;
/// What the interpreter saw, by test and step.
using Replay = std::vector<std::vector<Stepped>>;

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
    const char* text = std::getenv(variable);
    return text == nullptr ? otherwise : std::stoull(text);
}

const std::uint64_t first_seed = setting("HILT_FIRST_SEED", 0);
const std::uint64_t seed_count = setting("HILT_SEEDS", 32);

Names without(const Names& names, const Names& others) {
    Names rest;
    std::ranges::set_difference(names, others, std::inserter(rest, rest.end()));
    return rest;
}

void check_same(const Names& by_hilt, const Names& by_brute_force) {
    CAPTURE(without(by_hilt, by_brute_force), without(by_brute_force, by_hilt));
    CHECK((by_hilt == by_brute_force));
}

DesignOptions options_for(const Program& program, const Workspace& workspace) {
    DesignOptions options{.files = {workspace.write("random_design.sv", program.source)},
                          .no_reset = !program.has_reset(),
                          .power_up = PowerUp::zero};
    if (program.has_reset()) (program.reset_level ? options.resets_high : options.resets_low).emplace_back("rst");
    return options;
}

Values unpack(const std::vector<Port>& ports, const Bits& bits) {
    Values values;
    for (const Port& port : ports) {
        values[port.name] = static_cast<unsigned>(bits.slice(port.offset, port.width).words()[0]);
    }
    return values;
}

/// Also checks that each test opens with reset, and the expected values that it has.
Replay replay(const Program& program, const Interface& interface, const std::vector<Test>& tests) {
    Replay result;
    for (const Test& test : tests) {
        if (program.has_reset()) {
            CHECK((unpack(interface.inputs, test.rows.front().inputs).at("rst") != 0) == program.reset_level);
        }
        std::vector<Stepped>& steps = result.emplace_back();
        for (const Row& row : test.rows) {
            for (std::uint64_t i = 0; i < row.repeat; ++i) {
                steps.push_back(interpret(program, steps.empty() ? program.power_up : steps.back().next_state,
                                          unpack(interface.inputs, row.inputs)));
                if (row.expected.care.any())
                    CHECK(unpack(interface.outputs, row.expected.value) == steps.back().outputs);
            }
        }
    }
    return result;
}

/// What a suite covers without the last step of each clocked test.
Names earned(const Program& program, const Replay& suite, Criterion criterion) {
    Executions executions;
    const std::size_t spare = program.timing == Timing::combinational ? 0 : 1;
    for (const std::vector<Stepped>& test : suite) {
        for (std::size_t step = 0; step + spare < test.size(); ++step) {
            executions.insert(test[step].executed.begin(), test[step].executed.end());
        }
    }
    return covered_by(program, executions, criterion == Criterion::unique_cause);
}

void check_nothing_is_spare(const Program& program, const Replay& suite, Criterion criterion) {
    const std::size_t whole = earned(program, suite, criterion).size();
    if (whole == 0) return;
    for (std::size_t test = 0; test < suite.size(); ++test) {
        CAPTURE(test);
        Replay fewer = suite;
        fewer[test].clear();
        CHECK(earned(program, fewer, criterion).size() < whole);
        for (std::size_t step = 0; program.timing == Timing::combinational && step < suite[test].size(); ++step) {
            CAPTURE(step);
            fewer[test] = suite[test];
            fewer[test][step] = {};
            CHECK(earned(program, fewer, criterion).size() < whole);
        }
    }
}

std::string name_of(Objective objective, const std::vector<Point>& points) {
    const std::size_t line = points[objective.point].place.line;
    return objective.is_condition() ? condition_name(line, objective.index)
                                    : branch_name(line, objective.branch().outcome);
}

Names objectives_in(const std::vector<Point>& points) {
    Names names;
    for (const Objective objective : objectives_of(points)) CHECK(names.insert(name_of(objective, points)).second);
    return names;
}

Names proved_in(const std::vector<Point>& points, const Findings& findings) {
    Names names;
    for (const auto& [objective, finding] : findings) {
        const std::string name = name_of(objective, points);
        CAPTURE(name, finding.reason);
        CHECK(finding.proof != ProofMethod::none);
        CHECK_FALSE(finding.reason.empty());
        names.insert(name);
    }
    return names;
}

/// The names of what the report calls covered, after finding each piece of its evidence in the interpreter.
Names confirmed_in(const Program& program, const Report& report) {
    const Replay suite = replay(program, report.interface, report.tests);
    const auto confirm = [&](std::size_t line, const Sighting& sighting) {
        CAPTURE(line, sighting.test, sighting.step);
        Executed executed{line, {}, sighting.outcome};
        for (std::size_t i = 0; i < sighting.conditions.width(); ++i)
            executed.conditions.push_back(sighting.conditions[i]);
        CHECK(suite.at(sighting.test).at(sighting.step).executed.contains(executed));
        return executed;
    };
    Names names;
    for (const auto& [objective, status, evidence, finding] : report.coverage) {
        CHECK(status != Status::unknown);
        if (status != Status::covered) continue;
        const std::size_t line = report.points[objective.point].place.line;
        if (objective.is_condition()) {
            CHECK(evidence.at(1).conditions[objective.index]);
            CHECK(is_pair(program, confirm(line, evidence[0]), confirm(line, evidence[1]), objective.index,
                          report.criterion == Criterion::unique_cause));
        } else {
            CHECK(confirm(line, evidence.at(0)).outcome == objective.branch().outcome);
        }
        names.insert(name_of(objective, report.points));
    }
    return names;
}

}  // namespace

TEST_CASE("the generator agrees with brute force on random designs", "[slow]") {
    const std::uint64_t seed = GENERATE(range(first_seed, first_seed + seed_count));
    const Program program = random_program(seed);
    CAPTURE(seed);
    if (seed_count == 1) WARN(program.source);
    const Workspace workspace;
    const Design design = load_design(options_for(program, workspace));
    const Names all = all_objectives(program);
    check_same(objectives_in(design.table.points), all);

    const Executions possible = explore(program);
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        INFO(to_text(criterion));
        const Names coverable = covered_by(program, possible, criterion == Criterion::unique_cause);
        const Generated generated = generate_mcdc(design, {criterion, {.seed = seed}});
        check_same(proved_in(design.table.points, generated.findings), without(all, coverable));
        check_same(earned(program, replay(program, design.interface, generated.tests), criterion), coverable);
    }
}

TEST_CASE("observability agrees with brute force on random designs", "[slow]") {
    const std::uint64_t seed = GENERATE(range(first_seed, first_seed + (seed_count + 1) / 2));
    const Program program = random_program(seed);
    // The interpreter has no flip for what an asynchronous reset does before the edge.
    if (program.timing == Timing::asynchronous_reset) return;
    CAPTURE(seed);
    const Workspace workspace;
    const DesignOptions options = options_for(program, workspace);
    const Design design = load_design(options);
    const FaultyDesign faulty(options, design, DesignOptions::Faults::decisions, {});
    const ObservableSuite suite = generate_observable(design, faulty, {Criterion::observable, {.seed = seed}});
    const Names coverable = covered_by(program, explore(program, Shows::after_the_opening), false);
    const Names possible = covered_by(program, explore(program, Shows::anywhere), false);
    for (PointId id = 0; id < design.table.points.size(); ++id) {
        const Point& point = design.table.points[id];
        for (std::uint32_t i = 0; i < point.conditions.size(); ++i) {
            const std::string name = condition_name(point.place.line, i);
            const auto finding = suite.generated.findings.find({ObjectiveKind::condition, id, i});
            const bool is_covered = finding == suite.generated.findings.end();
            CAPTURE(name, is_covered ? "" : finding->second.reason);
            CHECK(is_covered == coverable.contains(name));
            if (!is_covered && std::ranges::count(design.netlist.probes, id, &Probe::point) <= 1)
                CHECK((finding->second.proof == ProofMethod::none) == possible.contains(name));
        }
    }
}

TEST_CASE("a suite for a random design has nothing to spare, and does not depend on the number of jobs", "[slow]") {
    const std::uint64_t seed = GENERATE(range(first_seed, first_seed + seed_count));
    const Program program = random_program(seed);
    CAPTURE(seed);
    const Workspace workspace;
    const Design design = load_design(options_for(program, workspace));
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        INFO(to_text(criterion));
        const std::vector<Test> tests = generate_mcdc(design, {criterion, {.seed = seed}}).tests;
        check_nothing_is_spare(program, replay(program, design.interface, tests), criterion);
        CHECK(generate_mcdc(design, {criterion, {.seed = seed, .jobs = 3}}).tests == tests);
    }
}

TEST_CASE("reports on random designs agree with brute force, and their evidence replays", "[slow]") {
    const std::uint64_t seed = GENERATE(range(first_seed, first_seed + (seed_count + 3) / 4));
    const Program program = random_program(seed);
    CAPTURE(seed);
    if (seed_count == 1) WARN(program.source);
    const Workspace workspace;
    const Executions possible = explore(program);
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        INFO(to_text(criterion));
        const Report report = run_mcdc({.design = options_for(program, workspace), .criterion = criterion},
                                       {.seed = seed, .timeout = 600});
        CHECK(report.equivalence == Equivalence::proved);
        CHECK(report.tests.back().rows.back().expected.care.all());
        check_same(confirmed_in(program, report), covered_by(program, possible, criterion == Criterion::unique_cause));
    }
}

}  // namespace hilt::testing
