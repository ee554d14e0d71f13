#pragma once

// The netlist as every generator sees it: tests open with reset, and keep to the assumptions.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/test.hpp"
#include "host/design/design.hpp"
#include "host/engine/copier.hpp"
#include "host/engine/goal.hpp"
#include "host/engine/rails.hpp"
#include "host/engine/stimulus.hpp"

namespace hilt {

class TestGraph {
public:
    /// Takes over the logic of `roots`, which are literals of the netlist. With a `depth`, tests may aim
    /// no later than that many steps past the first that counts. The design must outlive it.
    TestGraph(const Design& design, std::vector<Lit> roots, std::optional<std::uint64_t> depth = {});
    TestGraph(const TestGraph&) = delete;
    TestGraph& operator=(const TestGraph&) = delete;

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] Aig& aig() { return aig_; }
    /// The goal that a root is true, or that its negation is.
    Goal goal(Lit root) { return {rails_.surely(copy_(root)), copy_(root)}; }
    Goal both(Goal left, Goal right) {
        return {aig_.both(left.surely, right.surely), aig_.both(left.possibly, right.possibly)};
    }
    /// Every step so far, and this one, has kept to the assumptions.
    [[nodiscard]] Goal legal() const { return legal_; }
    /// That, and the opening is over: the step can earn coverage.
    [[nodiscard]] Goal counts() const { return counts_; }
    /// For each assumption: this step keeps to it.
    [[nodiscard]] const std::vector<Goal>& rules() const { return rules_; }

    /// Each register bit at each value: worth keeping a state for, when first seen.
    [[nodiscard]] std::vector<Lit> landmarks() const;
    [[nodiscard]] InputShape shape() const;

    /// The opening and `steps` more, which may be 0 or 1, with inputs as near to zero as the assumptions allow.
    [[nodiscard]] Sequence quiet_start(std::uint64_t steps) const;
    /// The opening and one step with these inputs, if the assumptions allow that. The opening is quiet, or else has the
    /// same inputs, as one about `$stable` needs.
    [[nodiscard]] std::optional<Sequence> start_with(const Bits& inputs) const;
    /// A test that spells out the opening. With a clock, one more step shows what the last edge did, if the assumptions
    /// allow any.
    [[nodiscard]] Test to_test(std::string name, const Sequence& sequence) const;

private:
    Rails copy_logic(std::vector<Lit> roots);
    /// `steps` legal steps to follow a legal `prefix`, with the inputs `preferred` where those will do.
    [[nodiscard]] std::optional<Sequence> continuation(const Sequence& prefix, std::uint64_t steps,
                                                       const Bits& preferred) const;
    [[nodiscard]] Sequence legal_steps(const Sequence& sequence) const;

    const Design& design_;
    Aig aig_;
    Copier copy_;
    Lit opened_ = always;
    Rails rails_;
    std::vector<Goal> rules_;
    Goal legal_{always, always};
    Goal counts_;
};

}  // namespace hilt
