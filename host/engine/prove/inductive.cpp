// Houdini's algorithm: assume all candidates, drop those that one step can break, and repeat until it breaks none.

#include "host/engine/prove/inductive.hpp"

#include <algorithm>

#include "host/engine/graph/words.hpp"

namespace hilt {

std::vector<Clause> inductive_part(Aig aig, std::vector<Clause> candidates, Lit given, const Deadline& deadline) {
    constexpr int conflicts = 200'000;
    const auto latch_of = [&](Lit lit) { return aig.latches()[aig.node(lit).index]; };
    struct Candidate {
        Clause clause;
        Lit holds;
        Lit breaks;
    };
    std::vector<Candidate> alive;
    for (Clause& clause : candidates) {
        if (std::ranges::none_of(clause, [&](Lit lit) { return latch_of(lit).initial != lit.negated(); })) continue;
        Clause next(clause.size());
        std::ranges::transform(clause, next.begin(), [&](Lit lit) { return latch_of(lit).next ^ lit.negated(); });
        const Lit holds = aig.any(clause);
        alive.push_back({std::move(clause), holds, !aig.any(next)});
    }
    Sat sat(aig, deadline);
    sat.require(given);
    while (!alive.empty()) {
        Word assumed(alive.size());
        Word broken(alive.size());
        std::ranges::transform(alive, assumed.begin(), &Candidate::holds);
        std::ranges::transform(alive, broken.begin(), &Candidate::breaks);
        const Answer answer = sat.solve(assumed, broken, conflicts);
        if (answer == Answer::unknown) return {};
        if (answer == Answer::no) break;
        std::erase_if(alive, [&](const Candidate& candidate) { return sat.value(candidate.breaks); });
    }
    std::vector<Clause> inductive(alive.size());
    std::ranges::transform(alive, inductive.begin(), &Candidate::clause);
    return inductive;
}

}  // namespace hilt
