#pragma once

// MC/DC in the engine's terms: the goals that evaluations make.

#include <optional>
#include <span>
#include <vector>

#include "host/engine/graph/goal.hpp"
#include "host/engine/graph/words.hpp"
#include "host/model/design/objectives.hpp"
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

/// One side of a masking pair: the condition decides the outcome, and both have these values.
struct Half {
    ConditionId condition;
    bool value = false;
    bool outcome = false;

    [[nodiscard]] Half partner() const { return {condition, !value, !outcome}; }
    [[nodiscard]] Lit in(Aig& aig, const Tree& tree, const Word& conditions) const;
    friend std::strong_ordering operator<=>(const Half&, const Half&) = default;
};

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
    explicit Problem(const Design& design);
    /// For proofs alone, of the points that these objectives have. See TestGraph.
    Problem(const Design& design, const Restriction& restriction, const Objectives& objectives);

    [[nodiscard]] const Design& design() const { return graph_.design(); }
    [[nodiscard]] const TestGraph& graph() const { return graph_; }
    [[nodiscard]] const Point& point(PointId id) const { return design().copies.points[id]; }
    [[nodiscard]] Aig& aig() { return aig_; }
    [[nodiscard]] std::span<const Watch> watches(PointId id) const { return watches_[id]; }

    Goal goal(Branch branch);
    Goal goal(Half half);
    /// The decision is evaluated with conditions that match.
    Goal goal(PointId id, const Masked& conditions);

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
