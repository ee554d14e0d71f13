#include "host/mcdc/generate.hpp"

#include <fmt/format.h>

#include "host/design/assumptions.hpp"
#include "host/engine/compact.hpp"
#include "host/engine/legaliser.hpp"
#include "host/mcdc/minimum.hpp"
#include "host/mcdc/redundancy.hpp"
#include "host/mcdc/tracker.hpp"

namespace hilt {
namespace {

/// The share of the time that the search may take. The rest is for compaction, and for telling which assumptions each
/// proof needs.
double search_share(const Design& design) {
    return design.assumptions.empty() ? 0.9 : 0.8;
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
          search(problem.aig(), problem.graph().shape(), problem.graph().landmarks(), options.search),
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

Findings prove_briefly(const Design& design, const Objectives& objectives, GeneratorOptions options) {
    options.search.most_effort = std::min(options.search.most_effort, 1);
    options.progress = [](std::string_view) {};
    return Searched(design, objectives, options).tracker.findings("");
}

/// Says of each proof which assumptions it rests on, by trying it again with fewer.
void attribute(Findings& findings, const Design& design, const GeneratorOptions& options) {
    if (design.assumptions.empty()) return;
    Objectives left;
    for (const auto& [condition, finding] : findings.conditions) {
        if (finding.proof != ProofMethod::none) left.conditions.push_back(condition);
    }
    for (const auto& [branch, finding] : findings.branches) {
        if (finding.proof != ProofMethod::none) left.branches.push_back(branch);
    }
    std::optional<Findings> without;
    for (const Design& weaker : with_fewer_assumptions(design)) {
        const bool has_all = weaker.assumptions.size() == design.assumptions.size();
        if (!has_all && (options.search.deadline.expired() || (left.conditions.empty() && left.branches.empty())))
            continue;
        const Findings again = has_all ? findings : prove_briefly(weaker, left, options);
        if (weaker.assumptions.empty()) without = again;
        const auto settle = [&](auto& objectives, auto kind) {
            const auto& from = again.*kind;
            std::erase_if(objectives, [&](auto objective) {
                const auto found = from.find(objective);
                if (found == from.end() || found->second.proof == ProofMethod::none) return false;
                (findings.*kind)[objective] =
                    resting_on(found->second, weaker, without && !((*without).*kind).contains(objective));
                return true;
            });
        };
        settle(left.conditions, &Findings::conditions);
        settle(left.branches, &Findings::branches);
    }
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
    Searched searched(design, options.aims.value_or(all_objectives(design)), for_search);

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
    attribute(generated.findings, design, options);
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
    attribute(findings, design, options);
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
