#include "host/generate/reach/attempt.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace hilt {
namespace {

SearchSettings settings_of(const ProofAttempt& attempt) {
    SearchSettings settings = attempt.settings;
    settings.only_simulates = settings.goes_deep = false;
    if (attempt.wants_certificate) settings.deadline = settings.deadline.within(settings.deadline.remaining() * 0.8);
    return settings;
}

}  // namespace

ProofSearch::ProofSearch(TestGraph& graph, const ProofAttempt& attempt)
    : search(graph.aig(), graph.shape(), graph.landmarks(), settings_of(attempt)),
      graph_(graph),
      attempt_(attempt),
      one_step_(graph.aig(), attempt.settings.deadline) {
    std::vector<Clause> clauses;
    for (const auto& hint : attempt.hints) std::ranges::move(clauses_in(graph, *hint), std::back_inserter(clauses));
    if (!clauses.empty()) search.lemmas().suggest(std::move(clauses));
}

ProofMethod ProofSearch::by_hints(Lit goal) {
    constexpr int conflicts = 1000;
    if (attempt_.hints.empty() || !search.lemmas().rules_out(goal)) return ProofMethod::none;
    return one_step_.solve(goal, conflicts) == Answer::no ? ProofMethod::combinational : ProofMethod::induction;
}

void ProofSearch::certify(std::span<Retried> results, Word refuted) {
    if (!attempt_.wants_certificate) return;
    const auto certificate = Grounds(graph_, search.lemmas(), std::move(refuted))
                                 .certificate(attempt_.restriction.premises, attempt_.settings.deadline);
    for (Retried& result : results) {
        if (result.finding.proof > ProofMethod::combinational) result.finding.certificate = certificate;
    }
}

}  // namespace hilt
