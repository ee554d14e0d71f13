#include "host/generate/mcdc/generate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/engine/search/compact.hpp"
#include "host/engine/search/legaliser.hpp"
#include "host/generate/mcdc/minimum.hpp"
#include "host/generate/mcdc/redundancy.hpp"
#include "host/generate/mcdc/tracker.hpp"
#include "host/generate/reach/retry.hpp"

namespace hilt {
namespace {

/// The share of the time that the search may take. The rest is for compaction, and for telling which premises each
/// proof needs.
double search_share(const Design& design) {
    if (design.premises.empty()) return 0.9;
    return design.assumptions.empty() ? 0.85 : 0.8;
}

/// A finished search.
struct Searched {
    /// `problem_arguments` follow the design.
    Searched(const Design& design, const Objectives& objectives, const GeneratorOptions& options,
             const auto&... problem_arguments)
        : problem(design, problem_arguments...),
          search(problem.aig(), problem.graph().shape(), problem.graph().landmarks(), options.search),
          tracker(problem, search, objectives, options.criterion, options.search.deadline) {
        const std::size_t total = objectives.size();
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

std::vector<Retried> prove_briefly(const Design& design, const Objectives& objectives, const Restriction& restriction,
                                   GeneratorOptions options) {
    options.search.most_effort = std::min(options.search.most_effort, 1);
    options.search.goes_deep = false;
    options.progress = [](std::string_view) {};
    const Findings findings = Searched(design, objectives, options, restriction, objectives).tracker.findings("");
    std::vector<Retried> results;
    for (const Objective objective : objectives)
        results.push_back(findings.contains(objective) ? Retried{findings.at(objective)} : Retried{.is_reached = true});
    return results;
}

/// Says of each proof which premises it rests on, and of each hole what keeps it open.
void attribute(Findings& findings, const Searched& searched, const GeneratorOptions& options) {
    const Design& design = searched.problem.design();
    std::vector<Word> probed(design.table.points.size());
    for (const Probe& probe : design.hardware.probes)
        std::ranges::copy(probe.lits(), std::back_inserter(probed[probe.point]));
    const Objectives possible = searched.tracker.possible();
    Objectives objectives;
    std::vector<Unmet> unmet;
    for (auto& [objective, finding] : findings) {
        objectives.push_back(objective);
        unmet.push_back({&finding, std::ranges::binary_search(possible, objective), probed[objective.point]});
    }
    const Retry retry = [&](const Restriction& restriction, std::span<const std::size_t> which) {
        Objectives wanted;
        for (const std::size_t i : which) wanted.push_back(objectives[i]);
        return prove_briefly(design, wanted, restriction, options);
    };
    qualify(design, unmet, retry, options.search.deadline);
}

/// Gives up the deepest goals while the suite is longer than a vector file may be.
std::vector<Sequence> compact_to_fit(Searched& searched, const SearchSettings& settings) {
    // Without a reset, a board must be reconfigured for each test.
    const bool chain = searched.problem.design().interface.resets.empty();
    for (;;) {
        const std::vector<GoalId> ids = searched.tracker.witnessed_goals();
        std::vector<Witnessed> goals;
        std::uint64_t deepest = 0;
        for (const GoalId id : ids) {
            goals.push_back({searched.search.goal(id).surely, searched.search.witness(id)});
            deepest = std::max(deepest, goals.back().witness.steps());
        }
        std::vector<Sequence> suite = compact(searched.problem.aig(), goals, settings.seed, settings.deadline, chain);
        std::uint64_t steps = 0;
        for (const Sequence& test : suite) steps += test.steps();
        if (steps <= 2 * longest_test) return suite;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (goals[i].witness.steps() == deepest) searched.tracker.abandon(ids[i]);
        }
    }
}

std::vector<Sequence> make_suite(Searched& searched, const GeneratorOptions& options) {
    const Deadline& deadline = options.search.deadline;
    std::vector<Sequence> suite = compact_to_fit(searched, options.search);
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
    for_search.search.deadline = deadline.within(deadline.remaining() * search_share(design));
    Searched searched(design, options.aims.value_or(objectives_of(design.table.points)), for_search);

    options.progress("compacting");
    std::vector<Sequence> suite = make_suite(searched, options);
    const TestGraph& graph = searched.problem.graph();
    // With nothing to cover, a model is still checked against the first step.
    if (suite.empty() && !options.aims) suite.push_back(graph.quiet_start(1));
    Generated generated{.was_cut = searched.search.was_cut() || deadline.expired()};
    for (const Sequence& sequence : suite) {
        generated.tests.push_back(graph.to_test(fmt::format("t{}", generated.tests.size()), sequence));
    }
    generated.findings = searched.tracker.findings(deadline.interrupted()
                                                       ? "the search was interrupted before it found a test or a proof"
                                                       : "no test and no proof within the time-out");
    attribute(generated.findings, searched, options);
    return generated;
}

Findings explain_holes(const Design& design, const Objectives& holes, const GeneratorOptions& options) {
    Searched searched(design, holes, options);
    if (searched.search.was_cut()) options.on_cut();
    Findings findings =
        searched.tracker.findings("these tests miss it; 'hilt mcdc' looks harder for a test or a proof");
    const Finding missed{.reason = "these tests miss it, though it can be reached; 'hilt mcdc' generates a test"};
    for (const Objective objective : searched.tracker.reached()) findings[objective] = missed;
    attribute(findings, searched, options);
    return findings;
}

std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed) {
    TestGraph graph(design, {});
    const InputShape shape = graph.shape();
    const Legaliser::Start start{initial_state(graph.aig()), Bits(design.interface.input_width())};
    Legaliser legaliser(graph.aig(), start.inputs.width(), shape.rules);
    const std::uint64_t opening = design.interface.opening_steps();
    Random random(seed);
    std::vector<Test> tests;
    while (tests.size() < count) {
        Sequence sequence = random_sequence(shape, start.inputs, opening + steps, random);
        if (!shape.rules.empty()) legaliser.mend(std::span(&start, 1), std::span(&sequence, 1), random);
        if (sequence.steps() <= opening) sequence = graph.quiet_start(1);
        tests.push_back(graph.to_test(fmt::format("random{}", tests.size()), sequence));
    }
    return tests;
}

}  // namespace hilt
