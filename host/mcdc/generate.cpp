#include "host/mcdc/generate.hpp"

#include <fmt/format.h>

#include "host/engine/compact.hpp"
#include "host/mcdc/minimum.hpp"
#include "host/mcdc/redundancy.hpp"
#include "host/mcdc/tracker.hpp"

namespace hilt {
namespace {

/// The share of the time that the search may take. The rest is for compaction.
constexpr double search_share = 0.9;

InputShape input_shape(const Design& design) {
    return {design.interface, design.netlist.constants};
}

Objectives all_objectives(const Design& design) {
    const std::vector<Point>& points = design.copies.points;
    Objectives objectives{.branches = branches_of(points)};
    for (PointId id = 0; id < points.size(); ++id) {
        for (std::uint32_t index = 0; index < points[id].conditions.size(); ++index)
            objectives.conditions.push_back({id, index});
    }
    return objectives;
}

/// A finished search.
struct Searched {
    Searched(const Design& design, const Objectives& objectives, const GeneratorOptions& options)
        : problem(design),
          search(problem.aig(), input_shape(design), problem.landmarks(), options.search),
          tracker(problem, search, objectives, options.criterion, options.search.deadline) {
        const std::size_t total = objectives.conditions.size() + objectives.branches.size();
        tracker.review();
        search.run([&](std::string_view technique) {
            options.progress(
                fmt::format("searching: {} of {} objectives open after {}", tracker.review(), total, technique));
        });
    }

    Problem problem;
    Search search;
    Tracker tracker;
};

/// The search's graph forces the resets in the opening steps, whatever the sequence says. A test must spell that out.
Test to_test(std::string name, const Sequence& sequence, const Interface& interface) {
    Test test{std::move(name)};
    const auto add = [&](const Bits& inputs, std::uint64_t steps) {
        test.append({inputs, Masked::unchecked(interface.output_width()), steps});
    };
    const Sequence opening = sequence.slice(0, interface.opening_steps());
    for (const Sequence::Hold& hold : opening.holds()) add(interface.with_reset(hold.inputs, true), hold.steps);
    const Sequence rest = sequence.slice(interface.opening_steps(), sequence.steps());
    for (const Sequence::Hold& hold : rest.holds()) add(hold.inputs, hold.steps);
    // One more step shows what the last edge did. An asynchronous reset would hide that.
    if (!interface.clocks.empty()) add(interface.with_reset(test.rows.back().inputs, false), 1);
    return test;
}

std::vector<Sequence> make_suite(Searched& searched, const GeneratorOptions& options) {
    const Deadline& deadline = options.search.deadline;
    std::vector<Witnessed> goals;
    for (const GoalId id : searched.tracker.witnessed_goals()) {
        goals.push_back({searched.search.goal(id).surely, searched.search.witness(id)});
    }
    // Without a reset, a board must be reconfigured for each test.
    const bool chain = searched.problem.design().interface.resets.empty();
    std::vector<Sequence> suite =
        compact(searched.problem.aig(), std::move(goals), options.search.seed, deadline, chain);
    if (suite.empty() || !searched.problem.aig().latches().empty()) {
        return without_needless_tests(searched.problem, std::move(suite), options.criterion);
    }
    Sequence vectors;
    for (const Sequence& part : suite) vectors.append(part);
    return {fewest_vectors(searched.problem, searched.tracker.reached(), options.criterion, vectors, deadline)};
}

}  // namespace

Generated generate_mcdc(const Design& design, const GeneratorOptions& options) {
    const Deadline& deadline = options.search.deadline;
    GeneratorOptions for_search = options;
    for_search.search.deadline = deadline.within(deadline.remaining() * search_share);
    Searched searched(design, all_objectives(design), for_search);

    options.progress("compacting");
    std::vector<Sequence> suite = make_suite(searched, options);
    if (suite.empty()) {
        // With nothing to cover, a model is still checked against the first step.
        const Bits quiet = design.interface.with_reset(Bits(design.interface.input_width()), false);
        suite.emplace_back().append(quiet, design.interface.opening_steps() + 1);
    }
    Generated generated{.was_cut = searched.search.was_cut() || deadline.expired()};
    for (const Sequence& sequence : suite) {
        generated.tests.push_back(to_test(fmt::format("t{}", generated.tests.size()), sequence, design.interface));
    }
    generated.findings = searched.tracker.findings(deadline.interrupted()
                                                       ? "the search was interrupted before it found a test or a proof"
                                                       : "no test and no proof within the time-out");
    return generated;
}

Findings explain_holes(const Design& design, const Objectives& holes, const GeneratorOptions& options) {
    Searched searched(design, holes, options);
    Findings findings =
        searched.tracker.findings("these tests miss it; 'hilt mcdc' looks harder for a test or a proof");
    const Finding missed{.reason = "these tests miss it, though it can be reached; 'hilt mcdc' generates a test"};
    const Objectives reachable = searched.tracker.reached();
    for (const ConditionId condition : reachable.conditions) findings.conditions[condition] = missed;
    for (const Branch branch : reachable.branches) findings.branches[branch] = missed;
    return findings;
}

std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed) {
    const InputShape shape = input_shape(design);
    const Bits quiet(design.interface.input_width());
    Random random(seed);
    std::vector<Test> tests;
    while (tests.size() < count) {
        const Sequence sequence = random_sequence(shape, quiet, design.interface.opening_steps() + steps, random);
        tests.push_back(to_test(fmt::format("random{}", tests.size()), sequence, design.interface));
    }
    return tests;
}

}  // namespace hilt
