#include "host/generate/mcdc/generate.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"
#include "host/engine/search/clear_bit.hpp"
#include "host/engine/search/compact.hpp"
#include "host/engine/search/legaliser.hpp"
#include "host/generate/mcdc/leads.hpp"
#include "host/generate/mcdc/minimum.hpp"
#include "host/generate/mcdc/prove.hpp"
#include "host/generate/mcdc/redundancy.hpp"
#include "host/generate/mcdc/tracker.hpp"
#include "host/generate/reach/causes.hpp"

namespace hilt {
namespace {

/// What the search leaves of the time for all that follows it. That work grows far more slowly than the search.
Deadline::Seconds time_after_search(Deadline::Seconds whole) {
    return std::min(whole * 0.15, Deadline::Seconds(3) + (whole / 40));
}

/// The options with no more than this time.
GeneratorOptions with_time(GeneratorOptions options, Deadline::Seconds time) {
    options.search.deadline = options.search.deadline.within(time);
    return options;
}

/// A finished search.
struct Searched {
    /// It goes on from the states that `leads` reach.
    Searched(const Design& design, const Objectives& objectives, const GeneratorOptions& options,
             std::span<const Sequence> leads, Rests rests)
        : problem(design, rests),
          search(problem.aig(), problem.graph().shape(), problem.graph().landmarks(), options.search),
          tracker(problem, search, objectives, options.criterion, options.search.deadline) {
        const std::size_t total = objectives.size();
        tracker.review();
        search.follow(leads_for(problem, leads));
        if (!leads.empty()) tracker.review();
        search.run([&](std::string_view technique) {
            options.progress(
                fmt::format("searching: {} of {} objectives open after {}", tracker.review(), total, technique));
        });
    }

    Problem problem;
    Search search;
    Tracker tracker;
    bool is_suite_cut = false;  ///< Time ended a stage of its compaction.
};

/// Findings as the questions that can be asked about them again.
struct Questions {
    /// The design and the findings must outlive it.
    Questions(const Design& of, Findings& findings, Criterion under) : design(of), criterion(under) {
        for (auto& [objective, finding] : findings) {
            objectives.push_back(objective);
            unmet.push_back({&finding});
        }
    }

    [[nodiscard]] Objectives wanted(std::span<const std::size_t> which) const {
        Objectives some;
        for (const std::size_t i : which) some.push_back(objectives[i]);
        return some;
    }
    [[nodiscard]] Retry retry() const {
        return [this](const ProofAttempt& attempt, std::span<const std::size_t> which) {
            return prove_objectives(design, wanted(which), criterion, attempt);
        };
    }

    const Design& design;
    Criterion criterion;
    Objectives objectives;
    std::vector<Unmet> unmet;
};

/// The search's proofs, each with its premises and its certificate. The caller may go on with the search meanwhile.
std::shared_future<Findings> start_qualifying(Searched& searched, const GeneratorOptions& options) {
    Grounds grounds(searched.problem.graph(), searched.search.lemmas(), searched.tracker.goals().refuted_over_time());
    return in_background(options.search.jobs,
                         [&design = searched.problem.design(), &options, grounds = std::move(grounds),
                          proofs = searched.tracker.proofs()]() mutable {
                             const Questions questions(design, proofs, options.criterion);
                             qualify_proofs(design, questions.unmet, grounds, questions.retry(), options.search);
                             return std::move(proofs);
                         });
}

/// Says of each hole what keeps it open. Where a plain clock that rests may close holes, it searches again, and hands
/// each such search to `take`.
void attribute(Findings& holes, const Searched& searched, const GeneratorOptions& options,
               std::span<const Sequence> leads, const std::function<void(Searched&)>& take) {
    const Design& design = searched.problem.design();
    std::vector<Word> probed(design.table.points.size());
    for (const Probe& probe : design.hardware.probes)
        std::ranges::copy(probe.lits(), std::back_inserter(probed[probe.point]));
    const Objectives possible = searched.tracker.possible();
    Questions questions(design, holes, options.criterion);
    const Objectives& objectives = questions.objectives;
    for (std::size_t i = 0; i < objectives.size(); ++i) {
        questions.unmet[i].is_possible = std::ranges::binary_search(possible, objectives[i]);
        questions.unmet[i].lits = probed[objectives[i].point];
    }
    const SearchWithRests with_rests = [&](std::span<const std::size_t> which, int effort, const Deadline& deadline) {
        GeneratorOptions later = options;
        later.search.deadline = deadline;
        later.search.most_effort = std::min(options.search.most_effort, effort);
        Searched again(design, questions.wanted(which), later, leads, Rests::free);
        take(again);
        const Objectives reached = again.tracker.reached();
        std::vector<std::size_t> left(which.begin(), which.end());
        std::erase_if(left, [&](std::size_t i) { return std::ranges::binary_search(reached, objectives[i]); });
        return left;
    };
    find_causes(design, questions.unmet, questions.retry(), with_rests, options.search);
}

void spare_rests(std::vector<Sequence>& suite, const Aig& aig, const std::vector<Witnessed>& goals, std::size_t rest,
                 const Deadline& deadline) {
    Word lits(goals.size());
    std::ranges::transform(goals, lits.begin(), &Witnessed::goal);
    for (Sequence& test : suite) test = clear_bit(aig, std::move(test), lits, rest, deadline);
}

/// Gives up the deepest goals while the suite is longer than a vector file may be.
std::vector<Sequence> compact_to_fit(Searched& searched, const SearchSettings& settings) {
    const Interface& interface = searched.problem.design().interface;
    const InputShape shape = searched.problem.graph().shape();
    const CompactionOptions options{.jobs = settings.jobs,
                                    .cycle = shape.cycle,
                                    .ports = interface.inputs,
                                    // Without a reset, a board must be reconfigured for each test.
                                    .chains = interface.resets.empty(),
                                    .on_cut = [&] { searched.is_suite_cut = true; }};
    for (;;) {
        const std::vector<GoalId> ids = searched.tracker.witnessed_goals();
        std::vector<Witnessed> goals;
        std::uint64_t deepest = 0;
        for (const GoalId id : ids) {
            goals.emplace_back(searched.search.goal(id).surely, searched.search.depth(id),
                               [&searched, id] { return searched.search.witness(id); });
            deepest = std::max(deepest, goals.back().steps);
        }
        std::vector<Sequence> suite = compact(searched.problem.aig(), goals, settings.seed, settings.deadline, options);
        std::uint64_t steps = 0;
        for (const Sequence& test : suite) steps += test.steps();
        if (steps <= 2 * longest_test) {
            if (interface.has_plain_clock() && !shape.rests.empty())
                spare_rests(suite, searched.problem.aig(), goals, shape.rests.front(), settings.deadline);
            return suite;
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (goals[i].steps == deepest) searched.tracker.abandon(ids[i]);
        }
    }
}

std::vector<Sequence> make_suite(Searched& searched, const GeneratorOptions& options) {
    const Deadline& deadline = options.search.deadline;
    std::vector<Sequence> suite = compact_to_fit(searched, options.search);
    if (suite.empty() || !searched.problem.aig().latches().empty()) {
        return without_needless_tests(searched.problem, std::move(suite), options.criterion, deadline);
    }
    Sequence vectors;
    for (const Sequence& part : suite) vectors.append(part);
    return {fewest_vectors(searched.problem, searched.tracker.reached(), options.criterion, vectors, deadline)};
}

}  // namespace

Generated generate_mcdc(const Design& design, const GeneratorOptions& options) {
    const Deadline& deadline = options.search.deadline;
    const Deadline::Seconds whole = deadline.remaining();
    Searched searched(design, options.aims.value_or(objectives_of(design.table.points)),
                      with_time(options, whole - time_after_search(whole)), options.leads, usual_rests(design));
    const std::shared_future<Findings> proofs = start_qualifying(searched, options);

    options.progress("compacting");
    // The causes of holes need the suite, and so come after it.
    const GeneratorOptions for_suite = with_time(options, deadline.remaining() * 0.75);
    std::vector<Sequence> suite = make_suite(searched, for_suite);
    const TestGraph& graph = searched.problem.graph();
    // With nothing to cover, a model is still checked against the first step.
    if (suite.empty() && !options.aims) suite.push_back(graph.quiet_start(1));
    Generated generated{.was_cut =
                            searched.search.was_cut() || searched.is_suite_cut || for_suite.search.deadline.expired()};
    const auto add_tests = [&](const TestGraph& of, const std::vector<Sequence>& sequences) {
        for (const Sequence& sequence : sequences)
            generated.tests.push_back(of.to_test(fmt::format("t{}", generated.tests.size()), sequence));
    };
    add_tests(graph, suite);
    generated.findings =
        searched.tracker.holes(deadline.interrupted() ? "the search was interrupted before it found a test or a proof"
                                                      : "no test and no proof within the time-out");
    for (Sequence& sequence : suite) sequence = graph.spelled_out(sequence);
    suite.insert(suite.end(), options.leads.begin(), options.leads.end());
    Objectives closed;
    attribute(generated.findings, searched, options, suite, [&](Searched& again) {
        add_tests(again.problem.graph(), make_suite(again, options));
        std::ranges::copy(again.tracker.reached(), std::back_inserter(closed));
        generated.was_cut = generated.was_cut || again.search.was_cut() || again.is_suite_cut;
    });
    for (const Objective objective : closed) generated.findings.erase(objective);
    generated.findings.insert(proofs.get().begin(), proofs.get().end());
    return generated;
}

Findings explain_holes(const Design& design, const Objectives& holes, const GeneratorOptions& options) {
    const Deadline::Seconds whole = options.search.deadline.remaining();
    Searched searched(design, holes, with_time(options, whole - time_after_search(whole)), {}, usual_rests(design));
    const std::shared_future<Findings> proofs = start_qualifying(searched, options);
    if (searched.search.was_cut()) options.on_cut();
    Findings findings = searched.tracker.holes("these tests miss it; 'hilt mcdc' looks harder for a test or a proof");
    const Finding missed{.reason = "these tests miss it, though it can be reached; 'hilt mcdc' generates a test"};
    Objectives reached = searched.tracker.reached();
    attribute(findings, searched, options, {}, [&](Searched& again) {
        if (again.search.was_cut()) options.on_cut();
        std::ranges::copy(again.tracker.reached(), std::back_inserter(reached));
    });
    for (const Objective objective : reached) findings[objective] = missed;
    findings.insert(proofs.get().begin(), proofs.get().end());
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
