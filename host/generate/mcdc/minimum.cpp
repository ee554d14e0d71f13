#include "host/generate/mcdc/minimum.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"

namespace hilt {
namespace {

constexpr int minimum_conflicts = 20'000;
constexpr std::size_t node_limit = 150'000;

/// What one vector of the suite must each make true, in the problem's graph.
struct Needs {
    std::vector<Lit> fixed;
    std::vector<std::vector<std::array<Lit, 2>>> either_pair;  ///< For each entry, both halves of one pair will do.
};

Needs masking_needs(Problem& problem, const Objectives& objectives) {
    std::set<Lit> fixed;
    Needs needs;
    for (const Objective objective : objectives) {
        const auto pairs = problem.ways(objective, [](Goal goal) { return goal.surely; });
        if (pairs.size() == 1) {
            fixed.insert(pairs.front().begin(), pairs.front().end());
        } else {
            needs.either_pair.push_back(pairs);
        }
    }
    needs.fixed.assign(fixed.begin(), fixed.end());
    return needs;
}

/// Goals of which no two fit one vector. Their number is a lower bound, and pinning each to a vector of its own spares
/// the solver from trying every order of the vectors.
std::vector<Lit> rivals(const Aig& aig, const std::vector<Lit>& goals, const Deadline& deadline) {
    Sat sat(aig, deadline);
    std::vector<Lit> best;
    // Greedy, from a few starting points.
    const std::size_t starts = goals.size() <= 100 ? 8 : 1;
    for (std::size_t start = 0; start < starts; ++start) {
        std::vector<Lit> chosen;
        for (std::size_t i = 0; i < goals.size(); ++i) {
            const Lit goal = goals[(i + (start * goals.size() / starts)) % goals.size()];
            const auto excludes = [&](Lit other) { return sat.solve(Word{goal, other}, 100) == Answer::no; };
            if (std::ranges::all_of(chosen, excludes)) chosen.push_back(goal);
        }
        if (chosen.size() > best.size()) best = chosen;
    }
    return best;
}

class Vectors {
public:
    Vectors(Problem& problem, std::size_t count) : problem_(problem) {
        for (std::size_t i = 0; i < count; ++i) copies_.emplace_back(problem.aig(), aig).copy_inputs(input_width());
    }

    Lit in(std::size_t vector, Lit goal) { return copies_[vector](goal); }
    Lit in_any(Lit goal) {
        Lit somewhere = never;
        for (Copier& copy : copies_) somewhere = aig.either(somewhere, copy(goal));
        return somewhere;
    }

    Lit unique_cause_pair(ConditionId condition) {
        const Point& point = problem_.point(condition.point);
        Word wanted;
        while (wanted.size() < point.conditions.size()) wanted.push_back(aig.add_input());
        Lit pair = TreeLogic(aig, point.tree, wanted).deciding[condition.index];
        for (const bool value : {false, true}) {
            wanted[condition.index] = Lit::constant(value);
            Lit somewhere = never;
            for (Copier& copy : copies_) {
                for (const Problem::Watch& watch : problem_.watches(condition.point)) {
                    const Lit same = equal(aig, wanted, copy(watch.known.conditions));
                    somewhere = aig.either(somewhere, aig.both(copy(watch.known.enable), same));
                }
            }
            pair = aig.both(pair, somewhere);
        }
        return pair;
    }

    [[nodiscard]] Sequence solution(const Sat& sat) const {
        Sequence sequence;
        for (std::size_t vector = 0; vector < copies_.size(); ++vector) {
            Bits inputs(input_width());
            for (std::size_t i = 0; i < inputs.width(); ++i)
                inputs.set(i, sat.value(aig.inputs()[(vector * inputs.width()) + i]));
            sequence.append(inputs);
        }
        return sequence;
    }

    Aig aig;

private:
    [[nodiscard]] std::size_t input_width() const { return problem_.design().netlist.input_width; }

    Problem& problem_;
    std::deque<Copier> copies_;
};

}  // namespace

Sequence fewest_vectors(Problem& problem, const Objectives& objectives, Criterion criterion, Sequence suite,
                        const Deadline& deadline) {
    const Needs needs = masking_needs(problem, objectives);
    const auto nodes = static_cast<std::size_t>(std::ranges::count(problem.aig().cone(needs.fixed), true));
    if (nodes * suite.steps() > node_limit) return suite;
    const std::vector<Lit> pinned = rivals(problem.aig(), needs.fixed, deadline);

    while (suite.steps() > std::max<std::size_t>(pinned.size(), 1)) {
        Vectors vectors(problem, suite.steps() - 1);
        Sat sat(vectors.aig, deadline);
        for (std::size_t i = 0; i < pinned.size(); ++i) sat.require(vectors.in(i, pinned[i]));
        for (const Lit goal : needs.fixed) sat.require(vectors.in_any(goal));
        for (const auto& pairs : needs.either_pair) {
            Lit met = never;
            for (const auto& [when_false, when_true] : pairs) {
                met = vectors.aig.either(met,
                                         vectors.aig.all(Word{vectors.in_any(when_false), vectors.in_any(when_true)}));
            }
            sat.require(met);
        }
        for (const Objective objective : objectives) {
            if (criterion == Criterion::unique_cause && objective.is_condition())
                sat.require(vectors.unique_cause_pair(objective.condition()));
        }
        if (sat.solve(always, minimum_conflicts) != Answer::yes) break;
        suite = vectors.solution(sat);
    }
    return suite;
}

}  // namespace hilt
