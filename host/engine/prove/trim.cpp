// Most of what a search learns has no bearing on its proofs, and a checker would have to prove all of it. The solver
// says which clauses it used, first for the goals, and then to keep those clauses true, until it needs no more.

#include "host/engine/prove/trim.hpp"

#include <utility>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/words.hpp"

namespace hilt {
namespace {

/// Consecutive steps from any state, side by side.
class Window {
public:
    Window(const Aig& aig, const std::vector<Clause>& clauses, std::size_t steps) {
        Word watched;
        for (const Clause& clause : clauses) watched.insert(watched.end(), clause.begin(), clause.end());
        const std::vector<bool> needed = aig.cone(watched);
        std::vector<std::pair<Lit, Lit>> state;
        for (std::size_t step = 0; step < steps; ++step) {
            Copier& copy = copies.emplace_back(aig, flat);
            for (const auto& [latch, value] : std::exchange(state, {})) copy.bind(latch, value);
            for (const Aig::Latch& latch : aig.latches()) {
                if (step + 1 < steps && needed[latch.value.node()]) state.emplace_back(latch.value, copy(latch.next));
            }
            Word& row = holds.emplace_back();
            for (const Clause& clause : clauses) row.push_back(flat.any(copy(clause)));
        }
    }

    Aig flat;
    std::vector<Copier> copies;
    std::vector<Word> holds;  ///< By step, then by clause.
};

}  // namespace

Answer trim_invariant(const Aig& aig, std::vector<Clause>& clauses, int depth, std::span<const Lit> goals,
                      const Deadline& deadline) {
    constexpr int conflicts = 200'000;
    Window window(aig, clauses, static_cast<std::size_t>(depth) + 1);
    Sat sat(window.flat, deadline);
    std::vector<bool> kept(clauses.size());
    Word bad = window.copies.front()(goals);
    for (std::size_t steps = 1; !bad.empty(); steps = window.holds.size() - 1) {
        Word given;
        // The solver prefers what it is given first.
        for (const bool is_kept : {true, false}) {
            for (std::size_t i = 0; i < kept.size(); ++i) {
                for (std::size_t step = 0; step < steps && kept[i] == is_kept; ++step)
                    given.push_back(window.holds[step][i]);
            }
        }
        if (const Answer answer = sat.solve(given, std::exchange(bad, {}), conflicts); answer != Answer::no)
            return answer;
        for (std::size_t i = 0; i < kept.size(); ++i) {
            for (std::size_t step = 0; step < steps && !kept[i]; ++step) {
                kept[i] = sat.needed(window.holds[step][i]);
                if (kept[i]) bad.push_back(!window.holds.back()[i]);
            }
        }
    }
    for (std::size_t i = 0; Clause& clause : std::exchange(clauses, {})) {
        if (kept[i++]) clauses.push_back(std::move(clause));
    }
    return Answer::no;
}

}  // namespace hilt
