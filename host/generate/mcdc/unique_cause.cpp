#include "host/generate/mcdc/unique_cause.hpp"

#include <algorithm>

namespace hilt {

UniqueCause::UniqueCause(Problem& problem, GoalTable& goals, const Deadline& deadline)
    : problem_(problem),
      goals_(goals),
      copies_{Copier(problem.aig(), pair_), Copier(problem.aig(), pair_)},
      sat_(pair_, deadline) {}

UniqueCause::Decision& UniqueCause::decision(PointId id) {
    const auto [entry, is_new] = decisions_.try_emplace(id);
    Decision& decision = entry->second;
    if (!is_new) return decision;
    const Point& point = problem_.point(id);
    Lit differs = never;
    for (std::size_t side = 0; side < 2; ++side) {
        Word& vector = decision.vectors[side];
        while (vector.size() < point.conditions.size()) vector.push_back(pair_.add_input());
        Lit occurs = never;
        for (const Problem::Watch& watch : problem_.watches(id)) {
            const Lit same = equal(pair_, vector, copies_[side](watch.as_is.conditions));
            occurs = pair_.either(occurs, pair_.both(copies_[side](watch.as_is.enable), same));
        }
        decision.evaluated = pair_.both(decision.evaluated, occurs);
        differs = pair_.differ(differs, TreeLogic(pair_, point.tree, vector).outcome);
    }
    decision.evaluated = pair_.both(decision.evaluated, differs);
    return decision;
}

UniqueCause::Proposals& UniqueCause::proposals(ConditionId condition) {
    const auto [entry, is_new] = proposals_.try_emplace(condition);
    if (is_new) {
        const Decision& owner = decision(condition.point);
        Word flipped = owner.vectors[0];
        flipped[condition.index] = always;
        const Lit alone = equal(pair_, flipped, owner.vectors[1]);
        entry->second.another = pair_.all(Word{owner.evaluated, alone, !owner.vectors[0][condition.index]});
    }
    return entry->second;
}

// One impossible vector usually has a small cause: a condition that never changes, or two that exclude each other.
// Proving that rules out most other vectors too, where proposing them one by one would never end.
void UniqueCause::suspect_parts_of(PointId id, Decision& decision, const Bits& vector) {
    constexpr std::size_t most_lemmas = 600;
    if (vector.width() < 4) return;
    for (std::size_t gap = 0; gap < vector.width(); ++gap) {
        for (std::size_t first = 0; first + gap < vector.width() && decision.lemmas.size() < most_lemmas; ++first) {
            Bits care(vector.width());
            care.set(first, true);
            care.set(first + gap, true);
            const auto [lemma, is_new] = decision.lemmas.try_emplace({care, vector & care});
            if (is_new) lemma->second = goals_.id_of(problem_.goal(id, {vector, care}));
        }
    }
}

void UniqueCause::learn(PointId id, Decision& decision) {
    const auto exclude = [&](GoalId goal, const Masked& pattern) {
        if (goals_.proof(goal) == ProofMethod::none || !decision.excluded.emplace(pattern.care, pattern.value).second)
            return false;
        for (const Word& vector : decision.vectors) {
            decision.allowed = pair_.both(decision.allowed, !matches(pair_, vector, pattern));
        }
        decision.strongest = std::max(decision.strongest, goals_.proof(goal));
        return true;
    };
    for (const auto& [vector, goal] : decision.proposed) {
        if (exclude(goal, Masked::exactly(vector))) suspect_parts_of(id, decision, vector);
    }
    for (const auto& [pattern, goal] : decision.lemmas) {
        exclude(goal, {pattern.second, pattern.first});
        goals_.want(goal);
    }
}

void UniqueCause::propose(ConditionId condition, Proposals& proposals) {
    constexpr int conflicts = 100'000;
    Decision& owner = decision(condition.point);
    // A vector that is already in use makes the suite smaller, and is likelier to be reachable.
    std::array<Lit, 2> in_use;
    for (const auto& [vector, goal] : owner.proposed) {
        for (std::size_t side = 0; side < 2; ++side) {
            in_use[side] = pair_.either(in_use[side], matches(pair_, owner.vectors[side], Masked::exactly(vector)));
        }
    }
    Answer answer = Answer::no;
    for (const Lit preference : {pair_.all(in_use), pair_.any(in_use), always}) {
        answer = sat_.solve(Word{proposals.another, owner.allowed, preference}, conflicts);
        if (answer == Answer::yes) break;
    }
    proposals.exhausted = answer == Answer::no;
    if (answer != Answer::yes) return;

    Bits vector(owner.vectors[0].size());
    for (std::size_t i = 0; i < vector.width(); ++i) vector.set(i, sat_.value(owner.vectors[0][i]));
    proposals.another = pair_.both(proposals.another, !matches(pair_, owner.vectors[0], Masked::exactly(vector)));
    for (GoalId& goal : proposals.pairs.emplace_back()) {
        goal = owner.proposed[vector] = goals_.id_of(problem_.goal(condition.point, Masked::exactly(vector)));
        vector.flip(condition.index);
    }
    proposals.idle_reviews = 0;
}

UniqueCause::State UniqueCause::review(ConditionId condition) {
    Proposals& own = proposals(condition);
    Decision& owner = decision(condition.point);
    const auto is_open = [&](GoalId goal) { return goals_.search().status(goal) == GoalStatus::open; };
    const auto is_alive = [&](PairGoals pair) {
        return goals_.proof(pair) == ProofMethod::none && std::ranges::any_of(pair, is_open);
    };
    for (++own.idle_reviews;;) {
        for (const PairGoals pair : own.pairs) {
            if (goals_.is_reached(pair)) return {.reached = pair};
        }
        learn(condition.point, owner);
        // A pair that stays open may be merely hard, while another is easy.
        const bool waiting = std::ranges::any_of(own.pairs, is_alive) && own.idle_reviews < 4 * own.pairs.size();
        const std::size_t before = own.pairs.size();
        if (!own.exhausted && !waiting) propose(condition, own);
        if (own.pairs.size() == before) break;
    }

    State state{.proof = own.exhausted ? owner.strongest : ProofMethod::none};
    for (const PairGoals pair : own.pairs) {
        if (goals_.proof(pair) != ProofMethod::none) continue;
        state.proof = ProofMethod::none;
        for (const GoalId goal : pair) {
            goals_.want(goal);
            state.rests_on_unknown = state.rests_on_unknown || goals_.rests_on_unknown(goal);
        }
    }
    return state;
}

}  // namespace hilt
