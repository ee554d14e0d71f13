#pragma once

// A unique-cause pair is any two evaluations that differ in one condition, so its goals cannot be listed in advance.
// SAT over two copies of one step proposes pairs that could exist in some state. The search then reaches their two
// vectors or proves one impossible, which narrows the next proposal. No proposal left is a proof.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/generate/mcdc/goal_table.hpp"
#include "host/generate/mcdc/problem.hpp"

namespace hilt {

class UniqueCause {
public:
    UniqueCause(Problem& problem, GoalTable& goals, const Deadline& deadline);

    struct State {
        std::optional<PairGoals> reached;
        ProofMethod proof = ProofMethod::none;
        bool rests_on_unknown = false;
    };
    /// Looks at how the condition's proposals have fared, makes another if need be, and wants their goals.
    State review(ConditionId condition);

private:
    struct Decision {
        std::array<Word, 2> vectors;  ///< The conditions in each copy.
        Lit evaluated = always;       ///< Both vectors can occur in one step, and give different outcomes.
        std::map<Bits, GoalId> proposed;
        std::map<std::pair<Bits, Bits>, GoalId> lemmas;      ///< Patterns of one or two conditions, by care and value.
        std::set<std::pair<Bits, Bits>> excluded;            ///< Patterns that were proved impossible.
        Lit allowed = always;                                ///< Neither vector matches one of those.
        ProofMethod strongest = ProofMethod::combinational;  ///< Of the proofs behind the exclusions.
    };
    struct Proposals {
        Lit another;
        std::vector<PairGoals> pairs;
        bool exhausted = false;
        std::size_t idle_reviews = 0;
    };

    Decision& decision(PointId id);
    Proposals& proposals(ConditionId condition);
    void learn(PointId id, Decision& decision);
    void suspect_parts_of(PointId id, Decision& decision, const Bits& vector);
    void propose(ConditionId condition, Proposals& proposals);

    Problem& problem_;
    GoalTable& goals_;
    Aig pair_;
    std::array<Copier, 2> copies_;
    Sat sat_;
    std::map<PointId, Decision> decisions_;
    std::map<ConditionId, Proposals> proposals_;
};

}  // namespace hilt
