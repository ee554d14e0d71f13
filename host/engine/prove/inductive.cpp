// Houdini's algorithm: assume all candidates, drop those that one step can break, and repeat until it breaks none.

#include "host/engine/prove/inductive.hpp"

#include <algorithm>

#include "host/engine/graph/words.hpp"

namespace hilt {

std::vector<Clause> inductive_part(const Aig& aig, std::vector<Clause> candidates, Lit given,
                                   const Deadline& deadline) {
    constexpr int conflicts = 200'000;
    struct Candidate {
        Clause clause;
        Lit holds;
        Lit breaks;
    };
    for (const bool is_power_up : {true, false}) {
        Aig flat;
        Copier before(aig, flat);
        Copier after(aig, flat);
        for (const Aig::Latch& latch : aig.latches())
            after.bind(latch.value, is_power_up ? Lit::constant(latch.initial) : before(latch.next));
        std::vector<Candidate> alive;
        for (Clause& clause : candidates) {
            const Lit holds = is_power_up ? always : flat.any(before(clause));
            const Lit breaks = !flat.any(after(clause));
            alive.push_back({std::move(clause), holds, breaks});
        }
        Sat sat(flat, deadline);
        if (!is_power_up) sat.require(before(given));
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
        candidates.resize(alive.size());
        std::ranges::transform(alive, candidates.begin(), &Candidate::clause);
    }
    return candidates;
}

}  // namespace hilt
