#include "host/generate/reach/reach.hpp"

#include "host/engine/search/shorten.hpp"
#include "host/generate/reach/retry.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t shortening_budget = 50'000'000;

Word roots_of(const std::vector<Word>& aims, Word roots) {
    for (const Word& aim : aims) roots.insert(roots.end(), aim.begin(), aim.end());
    return roots;
}

Goal goal_of(TestGraph& graph, const Word& aim, bool proves_opening) {
    Goal goal{graph.counts().surely, (proves_opening ? graph.legal() : graph.counts()).possibly};
    for (const Lit lit : aim) {
        goal = graph.both(goal, graph.goal(lit));
        if (proves_opening) goal = graph.both(goal, {always, graph.is_known(lit).possibly});
    }
    return goal;
}

std::vector<Retried> prove_again(const Design& design, const std::vector<Word>& aims, const Restriction& restriction,
                                 SearchSettings settings, bool proves_opening) {
    settings.most_effort = 1;
    settings.only_simulates = settings.goes_deep = false;
    TestGraph graph(design, roots_of(aims, {}), restriction);
    Search search(graph.aig(), graph.shape(), graph.landmarks(), settings);
    for (const Word& aim : aims) {
        const Lit possibly = goal_of(graph, aim, proves_opening).possibly;
        search.add({possibly, possibly});
    }
    search.run([](std::string_view) {});
    std::vector<Retried> results;
    results.reserve(aims.size());
    for (GoalId id = 0; id < aims.size(); ++id)
        results.push_back({{proof_of(search.status(id))}, search.status(id) == GoalStatus::reached});
    return results;
}

}  // namespace

std::vector<Reached> reach(const Design& design, const std::vector<Word>& aims, const std::string& impossible,
                           const SearchSettings& settings, const Guidance& guidance) {
    if (aims.empty()) return {};
    TestGraph graph(design, roots_of(aims, guidance.landmarks));
    Word marks;
    for (const Lit lit : guidance.landmarks) marks.push_back(graph.both(graph.legal(), graph.goal(lit)).surely);
    Word landmarks = graph.landmarks();
    landmarks.insert(landmarks.end(), marks.begin(), marks.end());
    Search search(graph.aig(), graph.shape(), landmarks, settings);
    search.reserve(marks);
    for (const Word& aim : aims) search.add(goal_of(graph, aim, guidance.proves_opening));
    search.follow(guidance.leads);
    search.run([](std::string_view) {});

    Random random(settings.seed);
    std::vector<Reached> results(aims.size());
    std::vector<Unmet> unmet;
    for (GoalId id = 0; id < aims.size(); ++id) {
        const GoalStatus status = search.status(id);
        Reached& result = results[id];
        result = {std::nullopt, {proof_of(status), impossible}, search.was_cut(), status == GoalStatus::needs_unknown};
        if (status == GoalStatus::reached) {
            result.way = shorten(graph.aig(), search.witness(id), std::span(&search.goal(id).surely, 1),
                                 shortening_budget / aims.size(), random, settings.deadline);
            continue;
        }
        if (!is_impossible(status)) {
            result.finding.reason = search.seen_possible(id) ? "it was reached only with unknown (x) bits"
                                                             : "no test and no proof within the time-out";
        }
        // Without words for a proof, the caller has no use for those of a hole either.
        unmet.push_back({&result.finding, search.seen_possible(id) && !impossible.empty(), aims[id]});
    }
    const Retry retry = [&](const Restriction& restriction, std::span<const std::size_t> which) {
        std::vector<Word> left;
        for (const std::size_t i : which) left.push_back(unmet[i].lits);
        std::vector<Retried> again = prove_again(design, left, restriction, settings, guidance.proves_opening);
        for (Retried& each : again) each.finding.reason = impossible;
        return again;
    };
    qualify(design, unmet, retry, settings.deadline);
    return results;
}

}  // namespace hilt
