#pragma once

// MC/DC in the engine's terms: the goals that evaluations make.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/graph/goal.hpp"
#include "host/engine/graph/words.hpp"
#include "host/model/coverage/halves.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {

/// A decision's tree over literals.
struct TreeLogic {
    /// With `only`, the other entries of `deciding` may be left out.
    TreeLogic(Aig& aig, const Tree& tree, const Word& conditions, std::optional<std::uint32_t> only = {});

    Lit outcome;
    Word deciding;  ///< By condition: flipping it alone would flip the outcome.
};

/// True where the bits of `word` that `pattern` cares about have its values.
Lit matches(Aig& aig, const Word& word, const Masked& pattern);

/// True where an evaluation with these conditions shows the half.
Lit shows(Aig& aig, const Half& half, const Tree& tree, const Word& conditions);

class Problem {
public:
    /// A probe in steps that earn coverage. `as_is` has unknown bits free, and `known` has the rails that say "1".
    struct Watch {
        Probe as_is;      ///< Enabled unless a premise excuses one of its values.
        Probe known;      ///< Enabled only if all its values are known.
        Lit surely_true;  ///< Executed, with a known outcome.
        Lit surely_false;
        Lit executed;  ///< As it is, with an outcome that no premise excuses.
    };

    /// The design must outlive it.
    explicit Problem(const Design& design, Rests rests = Rests::free);
    /// For proofs alone, of the points that these objectives have. The graph has `roots` too. See TestGraph.
    Problem(const Design& design, const Restriction& restriction, const Objectives& objectives, const Word& roots);

    [[nodiscard]] const Design& design() const { return graph_.design(); }
    [[nodiscard]] const TestGraph& graph() const { return graph_; }
    [[nodiscard]] TestGraph& graph() { return graph_; }
    [[nodiscard]] const Point& point(PointId id) const { return design().table.points[id]; }
    [[nodiscard]] Aig& aig() { return aig_; }
    [[nodiscard]] std::span<const Watch> watches(PointId id) const { return watches_[id]; }

    Goal goal(Branch branch);
    Goal goal(Half half);
    /// The decision is evaluated with conditions that match.
    Goal goal(PointId id, const Masked& conditions);

    /// For each way to cover an objective, what `convert` makes of its goals: of two halves, in the order of
    /// pairings(), or of one goal twice.
    template <typename Convert>
    auto ways(Objective objective, const Convert& convert) {
        std::vector<std::array<decltype(convert(Goal())), 2>> all;
        if (objective.is_condition()) {
            for (const Half half : pairings(objective.condition()))
                all.push_back({convert(goal(half)), convert(goal(half.partner()))});
        } else {
            all.emplace_back().fill(convert(goal(objective.branch())));
        }
        return all;
    }

    /// The half with the condition false, for each way to make a masking pair. Only an exclusive or above the
    /// condition, or shared logic, gives two.
    [[nodiscard]] std::vector<Half> pairings(ConditionId id) const;

private:
    void watch(const Probe& probe);
    template <typename Test>
    Goal any_evaluation(PointId id, const Test& test);

    TestGraph graph_;
    Aig& aig_;
    std::vector<std::vector<Watch>> watches_;
};

}  // namespace hilt
