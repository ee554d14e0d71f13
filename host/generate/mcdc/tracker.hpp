#pragma once

// Keeps each objective in step with the search: asks for the goals that it still needs, and notes when it is settled.

#include <optional>
#include <vector>

#include "host/generate/mcdc/generate.hpp"
#include "host/generate/mcdc/goal_table.hpp"
#include "host/generate/mcdc/problem.hpp"
#include "host/generate/mcdc/reasons.hpp"
#include "host/generate/mcdc/unique_cause.hpp"

namespace hilt {

class Tracker {
public:
    Tracker(Problem& problem, Search& search, const Objectives& objectives, Criterion criterion,
            const Deadline& deadline);

    /// Returns how many objectives are neither reached nor proved.
    std::size_t review();

    [[nodiscard]] GoalTable& goals() { return goals_; }

    /// After the search: does without the witness of a goal, since it is too long.
    void abandon(GoalId goal);

    /// The objectives that have witnesses, and the goals that those reach.
    [[nodiscard]] Objectives reached() const;
    /// Those without, of which the search has seen that the hardware can show a missing part.
    [[nodiscard]] Objectives possible() const;
    [[nodiscard]] std::vector<GoalId> witnessed_goals() const;
    /// For the objectives whose goals were ruled out.
    Findings proofs(bool wants_reasons = true);
    /// For those that are neither that nor reached. `cut_short` is the reason for one on which nothing more is known.
    [[nodiscard]] Findings holes(const std::string& cut_short) const;

private:
    struct Side {
        std::size_t way = 0;
        std::size_t side = 0;
    };
    struct Tracked {
        Objective objective;
        std::vector<PairGoals> ways;  ///< Those of Problem::ways().
        std::optional<PairGoals> reached;
        ProofMethod proof = ProofMethod::none;
        std::optional<Side> refuted;  ///< The goal that the proof is of, unless it is of unique cause alone.
        bool rests_on_unknown = false;
        std::uint64_t distance = 0;  ///< See GoalTable.

        [[nodiscard]] bool is_settled() const { return reached || proof != ProofMethod::none; }
    };

    void review(Tracked& row);
    Finding proof_for(const Tracked& row, Reasons* reasons) const;
    [[nodiscard]] std::string obstacle_of(const Tracked& row, const std::string& otherwise) const;

    Problem& problem_;
    Search& search_;
    GoalTable goals_;
    std::optional<UniqueCause> unique_cause_;
    std::vector<Tracked> rows_;
};

}  // namespace hilt
