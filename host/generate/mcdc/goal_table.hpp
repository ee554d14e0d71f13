#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "host/engine/search/search.hpp"
#include "host/model/design/objectives.hpp"

namespace hilt {

/// The goals for the two evaluations of a pair.
using PairGoals = std::array<GoalId, 2>;

/// The search's goals, which many objectives may share. A goal lasts as long as one of them wants it.
class GoalTable {
public:
    /// A goal is met in a step in which `rather` is true, if the first round finds one.
    GoalTable(Search& search, Aig& aig, Lit rather) : search_(search), aig_(aig), rather_(rather) {}

    [[nodiscard]] const Search& search() const { return search_; }

    GoalId id_of(Goal goal) {
        const auto [entry, is_new] = ids_.try_emplace({goal.surely, goal.possibly});
        if (is_new || (search_.status(entry->second) == GoalStatus::dropped && !settled_.contains(entry->second)))
            entry->second = search_.add(goal, aig_.both(goal.surely, rather_));
        return entry->second;
    }

    void want(GoalId id) { wanted_.insert(id); }
    /// Drops the open goals that nothing has wanted since the last call.
    void drop_unwanted() {
        for (const auto& [goal, id] : ids_) {
            if (!wanted_.contains(id)) search_.drop(id);
        }
        wanted_.clear();
    }

    /// Takes from the search the open goals that `prove` rules out. It asks once of each. Returns whether it took any.
    bool settle(const std::function<ProofMethod(Lit)>& prove) {
        const std::size_t before = settled_.size();
        for (const auto& [goal, id] : ids_) {
            if (search_.status(id) != GoalStatus::open || !asked_.insert(id).second) continue;
            const ProofMethod method = prove(goal.second);
            if (method == ProofMethod::none) continue;
            settled_.emplace(id, method);
            search_.drop(id);
        }
        return settled_.size() != before;
    }
    /// The `possibly` literals of those whose proofs take more than one step.
    [[nodiscard]] std::vector<Lit> refuted_over_time() const {
        std::vector<Lit> lits;
        for (const auto& [goal, id] : ids_) {
            if (proof(id) > ProofMethod::combinational) lits.push_back(goal.second);
        }
        return lits;
    }

    [[nodiscard]] bool is_reached(GoalId id) const { return search_.status(id) == GoalStatus::reached; }
    [[nodiscard]] bool is_reached(PairGoals pair) const { return is_reached(pair[0]) && is_reached(pair[1]); }

    [[nodiscard]] ProofMethod proof(GoalId id) const {
        return settled_.contains(id) ? settled_.at(id) : proof_of(search_.status(id));
    }

    /// Which half of the pair has the simplest proof of being impossible; the first if neither has any.
    [[nodiscard]] std::size_t refuted_half(PairGoals pair) const {
        if (proof(pair[1]) == ProofMethod::none) return 0;
        return proof(pair[0]) == ProofMethod::none || proof(pair[1]) < proof(pair[0]) ? 1 : 0;
    }
    [[nodiscard]] ProofMethod proof(PairGoals pair) const { return proof(pair[refuted_half(pair)]); }

    /// It can happen, but the search has found no way that does without unknown bits.
    [[nodiscard]] bool rests_on_unknown(GoalId id) const { return !is_reached(id) && search_.seen_possible(id); }
    /// If it is not 0: the steps of the only witness, which is too long for a test.
    [[nodiscard]] std::uint64_t distance(GoalId id) const { return is_reached(id) ? 0 : search_.distance(id); }

private:
    Search& search_;
    Aig& aig_;
    Lit rather_;
    std::map<std::pair<Lit, Lit>, GoalId> ids_;
    std::set<GoalId> wanted_;
    std::set<GoalId> asked_;
    std::map<GoalId, ProofMethod> settled_;
};

}  // namespace hilt
