#include "host/design/reach.hpp"

#include <algorithm>
#include <utility>

#include "host/design/assumptions.hpp"
#include "host/design/test_graph.hpp"
#include "host/engine/shorten.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t shortening_budget = 50'000'000;

std::vector<Reached> search_for(const Design& design, const std::vector<Word>& aims, const std::string& impossible,
                                const SearchSettings& settings, const Guidance& guidance = {}) {
    if (aims.empty()) return {};
    Word roots = guidance.landmarks;
    for (const Word& aim : aims) roots.insert(roots.end(), aim.begin(), aim.end());
    TestGraph graph(design, roots);
    Word marks;
    for (const Lit lit : guidance.landmarks) marks.push_back(graph.both(graph.legal(), graph.goal(lit)).surely);
    Word landmarks = graph.landmarks();
    landmarks.insert(landmarks.end(), marks.begin(), marks.end());
    Search search(graph.aig(), graph.shape(), landmarks, settings);
    search.reserve(marks);
    for (const Word& aim : aims) {
        Goal goal = graph.counts();
        for (const Lit lit : aim) goal = graph.both(goal, graph.goal(lit));
        search.add(goal);
    }
    for (const Sequence& lead : guidance.leads) search.follow(lead);
    search.run([](std::string_view) {});

    Random random(settings.seed);
    std::vector<Reached> results;
    for (GoalId id = 0; id < aims.size(); ++id) {
        Reached& result = results.emplace_back(std::nullopt, Finding{proof_of(search.status(id))}, search.was_cut(),
                                               search.status(id) == GoalStatus::needs_unknown);
        if (search.status(id) == GoalStatus::reached) {
            result.way = shorten(graph.aig(), search.witness(id), std::span(&search.goal(id).surely, 1),
                                 shortening_budget / aims.size(), random, settings.deadline);
        } else if (result.finding.proof != ProofMethod::none) {
            result.finding.reason = impossible;
        } else {
            result.finding.reason = search.seen_possible(id) ? "it was reached only with unknown (x) bits"
                                                             : "no test and no proof within the time-out";
        }
    }
    return results;
}

}  // namespace

std::vector<Reached> reach(const Design& design, const std::vector<Word>& aims, const std::string& impossible,
                           const SearchSettings& settings, const Guidance& guidance) {
    std::vector<Reached> results = search_for(design, aims, impossible, settings, guidance);
    std::vector<std::size_t> proved;
    for (std::size_t i = 0; i < aims.size(); ++i) {
        if (results[i].finding.proof != ProofMethod::none) proved.push_back(i);
    }
    if (proved.empty() || design.assumptions.empty()) return results;
    SearchSettings brief = settings;
    brief.most_effort = 1;
    std::vector<bool> is_reached_without(aims.size());
    for (const Design& weaker : with_fewer_assumptions(design)) {
        const bool has_all = weaker.assumptions.size() == design.assumptions.size();
        std::vector<Word> left(proved.size());
        std::ranges::transform(proved, left.begin(), [&](std::size_t i) { return aims[i]; });
        const std::vector<Reached> again = has_all ? results : search_for(weaker, left, impossible, brief);
        std::size_t next = 0;
        for (const std::size_t i : std::exchange(proved, {})) {
            const Reached& retried = again[has_all ? i : next++];
            const Finding& finding = retried.finding;
            if (weaker.assumptions.empty()) is_reached_without[i] = retried.way.has_value();
            if (finding.proof == ProofMethod::none) {
                proved.push_back(i);
            } else {
                results[i].finding = resting_on(finding, weaker, is_reached_without[i]);
            }
        }
    }
    return results;
}

}  // namespace hilt
