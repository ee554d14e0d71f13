// An attempt at proofs, for rows of the table of objectives.

#include "host/generate/mcdc/prove.hpp"

#include <functional>

#include "host/generate/mcdc/tracker.hpp"

namespace hilt {

std::vector<Retried> prove_objectives(const Design& design, const Objectives& objectives, Criterion criterion,
                                      const ProofAttempt& attempt) {
    Problem problem(design, attempt.restriction, objectives, roots_of(attempt.hints));
    ProofSearch proving(problem.graph(), attempt);
    Tracker tracker(problem, proving.search, objectives, criterion, attempt.settings.deadline);
    // Under unique cause, each goal that is ruled out brings others.
    for (bool goes_on = true; goes_on;) {
        tracker.review();
        goes_on = tracker.goals().settle(std::bind_front(&ProofSearch::by_hints, &proving));
    }
    proving.search.run([&](std::string_view) { tracker.review(); });

    // Words take SAT calls, and a proof needs new ones only if it has lost an assumption.
    const Findings proofs = tracker.proofs(!design.assumptions.empty());
    const Findings holes = tracker.holes("");
    std::vector<Retried> results;
    for (const Objective objective : objectives) {
        results.push_back(proofs.contains(objective) ? Retried{proofs.at(objective)}
                                                     : Retried{.is_reached = !holes.contains(objective)});
    }
    proving.certify(results, tracker.goals().refuted_over_time());
    return results;
}

}  // namespace hilt
