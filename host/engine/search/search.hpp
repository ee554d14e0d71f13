#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "host/engine/prove/lemmas.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt {

class Explorer;
struct Proved;
struct Round;

struct SearchSettings {
    std::uint64_t seed = 1;
    Deadline deadline;
    std::size_t jobs = 1;
    int most_effort = std::numeric_limits<int>::max();  ///< Goals that need more are left open.
    bool only_simulates = false;
    bool goes_deep = true;  ///< By climbing and waiting, which find tests and help no proof.
};

/// Reaches goals or proves them impossible, in rounds of growing effort with the cheapest technique first.
class Search {
public:
    /// The graph may gain gates while the search lasts, but no inputs or latches. See Frontier for `landmarks`.
    Search(const Aig& aig, InputShape shape, std::vector<Lit> landmarks, const SearchSettings& settings);

    GoalId add(Goal goal);
    /// In its first round the goal must be met as `preferred`, which implies it.
    GoalId add(Goal goal, Lit preferred);
    /// Gives up a goal, if it is still open.
    void drop(GoalId id);
    /// Takes a reached goal for one that is too far away.
    void abandon(GoalId id);
    /// Names logic on which goals may yet be added. Each call must name less than the one before, or the same.
    void reserve(std::vector<Lit> lits) { reserved_ = std::move(lits); }

    /// Plays inputs from power-up, so that the search can go on from the states that they reach.
    void follow(std::span<const Sequence> leads);

    /// Works until no goal is open, or until the deadline. After each technique it calls `review` with that
    /// technique's name, which may add and drop goals.
    void run(const std::function<void(std::string_view)>& review);

    [[nodiscard]] const Goal& goal(GoalId id) const { return frontier_.goals()[id].goal; }
    [[nodiscard]] GoalStatus status(GoalId id) const { return frontier_.goals()[id].status; }
    /// The goal can happen, though perhaps only through unknown bits.
    [[nodiscard]] bool seen_possible(GoalId id) const { return frontier_.goals()[id].seen_possible; }
    /// If it is not 0, the goal can be reached in that many steps, which is more than a test may have.
    [[nodiscard]] std::uint64_t distance(GoalId id) const { return frontier_.goals()[id].distance; }
    [[nodiscard]] Sequence witness(GoalId id) const { return frontier_.witness(id); }
    /// The steps of that.
    [[nodiscard]] std::uint64_t depth(GoalId id) const { return frontier_.goals()[id].state->depth() + 1; }
    /// What the proofs over time rest on.
    [[nodiscard]] Lemmas& lemmas() { return lemmas_; }
    /// Whether time cut any work short, so that another run might find something else.
    [[nodiscard]] bool was_cut() const { return cut_; }

private:
    void find_tests(const Round& round, Explorer& explorer) const;
    Proved prove_and_find(Round round, Explorer& explorer);
    void take(const Proved& proved);

    Frontier frontier_;
    InputShape shape_;
    SearchSettings settings_;
    Lemmas lemmas_;
    std::vector<Lit> reserved_;
    std::vector<Sequence> leads_;
    bool cut_ = false;
};

}  // namespace hilt
