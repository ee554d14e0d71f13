#include "host/generate/reach/reach.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/search/clear_bit.hpp"
#include "host/engine/search/shorten.hpp"
#include "host/generate/reach/causes.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t shortening_budget = 50'000'000;

Word literals_of(const std::vector<Word>& aims, Word roots) {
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

/// What one search found, and for each aim whether the hardware can show it.
struct Sought {
    std::vector<Reached> results;
    std::vector<bool> is_possible;
    std::optional<Grounds> grounds;
};

Sought seek(const Design& design, const std::vector<Word>& aims, Rests rests, const SearchSettings& settings,
            const Guidance& guidance) {
    TestGraph graph(design, literals_of(aims, guidance.landmarks), {}, rests);
    Word marks;
    for (const Lit lit : guidance.landmarks) marks.push_back(graph.both(graph.legal(), graph.goal(lit)).surely);
    Word landmarks = graph.landmarks();
    landmarks.insert(landmarks.end(), marks.begin(), marks.end());
    const InputShape shape = graph.shape();
    Search search(graph.aig(), shape, landmarks, settings);
    search.reserve(marks);
    for (const Word& aim : aims) search.add(goal_of(graph, aim, guidance.proves_opening));
    search.follow(guidance.leads);
    search.run([](std::string_view) {});

    Random random(settings.seed);
    Sought sought;
    Word refuted;
    for (GoalId id = 0; id < aims.size(); ++id) {
        const GoalStatus status = search.status(id);
        sought.is_possible.push_back(search.seen_possible(id));
        Reached& result = sought.results.emplace_back(
            Reached{std::nullopt, {proof_of(status)}, search.was_cut(), status == GoalStatus::needs_unknown});
        if (result.finding.proof > ProofMethod::combinational) refuted.push_back(search.goal(id).possibly);
        if (status != GoalStatus::reached) continue;
        const std::span goal(&search.goal(id).surely, 1);
        Sequence way = shorten(graph.aig(), search.witness(id), goal, shortening_budget / aims.size(), random,
                               settings.deadline, shape.cycle);
        if (design.interface.has_plain_clock() && !shape.rests.empty())
            way = clear_bit(graph.aig(), std::move(way), goal, shape.rests.front(), settings.deadline);
        result.way = graph.spelled_out(way);
    }
    sought.grounds.emplace(graph, search.lemmas(), std::move(refuted));
    return sought;
}

/// A lead with a step in which a plain clock rests is of use only where it may.
Rests first_rests(const Design& design, const Guidance& guidance) {
    for (const std::size_t rest : design.interface.rests()) {
        const auto rests = [&](const Sequence::Hold& hold) { return hold.inputs[rest]; };
        for (const Sequence& lead : guidance.leads) {
            if (std::ranges::any_of(lead.holds(), rests)) return Rests::free;
        }
    }
    return usual_rests(design);
}

}  // namespace

std::vector<Reached> reach(const Design& design, const std::vector<Word>& aims, const std::string& impossible,
                           const SearchSettings& settings, const Guidance& guidance) {
    if (aims.empty()) return {};
    Sought sought = seek(design, aims, first_rests(design, guidance), settings, guidance);
    std::vector<Unmet> unmet;
    std::vector<Reached*> of_unmet;
    for (std::size_t i = 0; i < aims.size(); ++i) {
        Reached& result = sought.results[i];
        result.finding.reason = impossible;
        if (result.way) continue;
        if (!result.finding.is_proof()) {
            result.finding.reason = sought.is_possible[i] ? "it was reached only with unknown (x) bits"
                                                          : "no test and no proof within the time-out";
        }
        // Without words for a proof, the caller has no use for those of a hole either.
        unmet.push_back({&result.finding, sought.is_possible[i], aims[i], !impossible.empty()});
        of_unmet.push_back(&result);
    }
    const auto aims_of = [&](std::span<const std::size_t> which) {
        std::vector<Word> left;
        for (const std::size_t i : which) left.push_back(unmet[i].lits);
        return left;
    };
    const Retry retry = [&](ProofAttempt attempt, std::span<const std::size_t> which) {
        attempt.settings.most_effort = 1;
        std::vector<Retried> again = prove_aims(design, aims_of(which), attempt, guidance.proves_opening);
        for (Retried& each : again) each.finding.reason = impossible;
        return again;
    };
    const SearchWithRests with_rests = [&](std::span<const std::size_t> which, int effort, const Deadline& deadline) {
        SearchSettings later = settings;
        later.deadline = deadline;
        later.most_effort = std::min(settings.most_effort, effort);
        std::vector<Reached> again = seek(design, aims_of(which), Rests::free, later, guidance).results;
        std::vector<std::size_t> left;
        for (std::size_t n = 0; n < which.size(); ++n) {
            Reached& result = *of_unmet[which[n]];
            result.way = std::move(again[n].way);
            result.was_cut = result.was_cut || again[n].was_cut;
            if (effort != 0 || result.way) result.needs_unknown = again[n].needs_unknown;
            if (!result.way) left.push_back(which[n]);
        }
        return left;
    };
    find_causes(design, unmet, retry, with_rests, settings);
    qualify_proofs(design, unmet, sought.grounds.value(), retry, settings);
    return std::move(sought.results);
}

std::vector<Retried> prove_aims(const Design& design, const std::vector<Word>& aims, const ProofAttempt& attempt,
                                bool proves_opening) {
    TestGraph graph(design, literals_of(aims, roots_of(attempt.hints)), attempt.restriction);
    Word goals;
    for (const Word& aim : aims) goals.push_back(goal_of(graph, aim, proves_opening).possibly);
    ProofSearch proving(graph, attempt);
    std::vector<Retried> results;
    for (const Lit goal : goals) {
        const GoalId id = proving.search.add({goal, goal});
        results.push_back({{proving.by_hints(goal)}});
        if (results.back().finding.is_proof()) proving.search.drop(id);
    }
    proving.search.run([](std::string_view) {});
    Word refuted;
    for (GoalId id = 0; id < goals.size(); ++id) {
        const GoalStatus status = proving.search.status(id);
        if (!results[id].finding.is_proof()) results[id] = {{proof_of(status)}, status == GoalStatus::reached};
        if (results[id].finding.proof > ProofMethod::combinational) refuted.push_back(goals[id]);
    }
    proving.certify(results, std::move(refuted));
    return results;
}

}  // namespace hilt
