#include "host/generate/mcdc/generate.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "host/engine/search/clear_bit.hpp"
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
    /// It goes on from the states that `leads` reach. `problem_arguments` follow the design.
    Searched(const Design& design, const Objectives& objectives, const GeneratorOptions& options,
             std::span<const Sequence> leads, const auto&... problem_arguments)
        : problem(design, problem_arguments...),
          search(problem.aig(), problem.graph().shape(), problem.graph().landmarks(), options.search),
          tracker(problem, search, objectives, options.criterion, options.search.deadline) {
        const std::size_t total = objectives.size();
        tracker.review();
        search.follow(leads);
        if (!leads.empty()) tracker.review();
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
    const Findings findings = Searched(design, objectives, options, {}, restriction, objectives).tracker.findings("");
    std::vector<Retried> results;
    for (const Objective objective : objectives)
        results.push_back(findings.contains(objective) ? Retried{findings.at(objective)} : Retried{.is_reached = true});
    return results;
}

/// Says of each proof which premises it rests on, and of each hole what keeps it open. Where a plain clock that rests
/// may close holes, it searches again, and hands each such search to `take`.
void attribute(Findings& findings, const Searched& searched, const GeneratorOptions& options,
               std::span<const Sequence> leads, const std::function<void(Searched&)>& take) {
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
    const auto wanted = [&](std::span<const std::size_t> which) {
        Objectives some;
        for (const std::size_t i : which) some.push_back(objectives[i]);
        return some;
    };
    const Retry retry = [&](const Restriction& restriction, std::span<const std::size_t> which) {
        return prove_briefly(design, wanted(which), restriction, options);
    };
    const SearchWithRests with_rests = [&](std::span<const std::size_t> which, int effort, const Deadline& deadline) {
        GeneratorOptions later = options;
        later.search.deadline = deadline;
        later.search.most_effort = std::min(options.search.most_effort, effort);
        Searched again(design, wanted(which), later, leads, Rests::free);
        take(again);
        const Objectives reached = again.tracker.reached();
        std::vector<std::size_t> left(which.begin(), which.end());
        std::erase_if(left, [&](std::size_t i) { return std::ranges::binary_search(reached, objectives[i]); });
        return left;
    };
    qualify(design, unmet, retry, with_rests, options.search.deadline);
}

void spare_rests(std::vector<Sequence>& suite, const Aig& aig, const std::vector<Witnessed>& goals, std::size_t rest,
                 const Deadline& deadline) {
    Word lits(goals.size());
    std::ranges::transform(goals, lits.begin(), &Witnessed::goal);
    for (Sequence& test : suite) test = clear_bit(aig, std::move(test), lits, rest, deadline);
}

/// Gives up the deepest goals while the suite is longer than a vector file may be.
std::vector<Sequence> compact_to_fit(Searched& searched, const SearchSettings& settings) {
    // Without a reset, a board must be reconfigured for each test.
    const Interface& interface = searched.problem.design().interface;
    const bool chain = interface.resets.empty();
    const InputShape shape = searched.problem.graph().shape();
    for (;;) {
        const std::vector<GoalId> ids = searched.tracker.witnessed_goals();
        std::vector<Witnessed> goals;
        std::uint64_t deepest = 0;
        for (const GoalId id : ids) {
            goals.push_back({searched.search.goal(id).surely, searched.search.witness(id)});
            deepest = std::max(deepest, goals.back().witness.steps());
        }
        std::vector<Sequence> suite =
            compact(searched.problem.aig(), goals, settings.seed, settings.deadline, chain, shape.cycle);
        std::uint64_t steps = 0;
        for (const Sequence& test : suite) steps += test.steps();
        if (steps <= 2 * longest_test) {
            if (interface.has_plain_clock() && !shape.rests.empty())
                spare_rests(suite, searched.problem.aig(), goals, shape.rests.front(), settings.deadline);
            return suite;
        }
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
    Searched searched(design, options.aims.value_or(objectives_of(design.table.points)), for_search, {},
                      usual_rests(design));

    options.progress("compacting");
    std::vector<Sequence> suite = make_suite(searched, options);
    const TestGraph& graph = searched.problem.graph();
    // With nothing to cover, a model is still checked against the first step.
    if (suite.empty() && !options.aims) suite.push_back(graph.quiet_start(1));
    Generated generated{.was_cut = searched.search.was_cut() || deadline.expired()};
    const auto add_tests = [&](const TestGraph& of, const std::vector<Sequence>& sequences) {
        for (const Sequence& sequence : sequences)
            generated.tests.push_back(of.to_test(fmt::format("t{}", generated.tests.size()), sequence));
    };
    add_tests(graph, suite);
    generated.findings = searched.tracker.findings(deadline.interrupted()
                                                       ? "the search was interrupted before it found a test or a proof"
                                                       : "no test and no proof within the time-out");
    for (Sequence& sequence : suite) sequence = graph.spelled_out(sequence);
    Objectives closed;
    attribute(generated.findings, searched, options, suite, [&](Searched& again) {
        add_tests(again.problem.graph(), make_suite(again, options));
        std::ranges::copy(again.tracker.reached(), std::back_inserter(closed));
        generated.was_cut = generated.was_cut || again.search.was_cut();
    });
    for (const Objective objective : closed) generated.findings.erase(objective);
    return generated;
}

Findings explain_holes(const Design& design, const Objectives& holes, const GeneratorOptions& options) {
    Searched searched(design, holes, options, {}, usual_rests(design));
    if (searched.search.was_cut()) options.on_cut();
    Findings findings =
        searched.tracker.findings("these tests miss it; 'hilt mcdc' looks harder for a test or a proof");
    const Finding missed{.reason = "these tests miss it, though it can be reached; 'hilt mcdc' generates a test"};
    Objectives reached = searched.tracker.reached();
    attribute(findings, searched, options, {}, [&](Searched& again) {
        if (again.search.was_cut()) options.on_cut();
        std::ranges::copy(again.tracker.reached(), std::back_inserter(reached));
    });
    for (const Objective objective : reached) findings[objective] = missed;
    return findings;
}

std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed) {
    TestGraph graph(design, {}, {}, usual_rests(design));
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
