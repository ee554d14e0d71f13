#pragma once

// The design as every generator sees it. Tests take plain steps, open with reset and keep to the assumptions. Proofs
// must rule out all that the hardware can do under the premises that are granted.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/test.hpp"
#include "host/engine/graph/goal.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/stimulus.hpp"
#include "host/model/design/design.hpp"
#include "host/model/design/restricted.hpp"

namespace hilt {

/// Whether a test's clocks may rest after its opening. If not, the rest bits of its inputs are ignored.
enum class Rests : std::uint8_t { free, none };

/// Those of a first search. A plain clock ticks in every step, unless a goal turns out to need more.
inline Rests usual_rests(const Design& design) {
    return design.interface.has_plain_clock() ? Rests::none : Rests::free;
}

class TestGraph {
public:
    /// Takes over the logic of `roots`, which are literals of the design's hardware. With a `depth`, tests may aim
    /// no later than that many steps past the first that counts. The design must outlive it.
    TestGraph(const Design& design, const Word& roots, std::optional<std::uint64_t> depth = {},
              Rests rests = Rests::free);
    /// For proofs alone, under other premises. A search may drive every free input, so what it reaches is no test.
    TestGraph(const Design& design, const Word& roots, const Restriction& restriction);
    TestGraph(const TestGraph&) = delete;
    TestGraph& operator=(const TestGraph&) = delete;

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] Aig& aig() { return aig_; }
    /// The goal that a root is true, or that its negation is.
    Goal goal(Lit root);
    /// That the root is known, for a test. For a proof, that no premise excuses it.
    Goal is_known(Lit root);
    Goal both(Goal left, Goal right) {
        return {aig_.both(left.surely, right.surely), aig_.both(left.possibly, right.possibly)};
    }
    /// Every step so far, and this one, has kept to the assumptions.
    [[nodiscard]] Goal legal() const { return legal_; }
    /// That, and it is within the depth: the step can earn coverage.
    [[nodiscard]] Goal earns() const { return earns_; }
    /// That, and the opening is over.
    [[nodiscard]] Goal counts() const { return counts_; }
    /// For a test: the opening is over. A graph for proofs alone prefers no step to another.
    [[nodiscard]] Lit past_opening() const { return rails_ ? !tested_->in_opening : always; }
    /// For each assumption: this step keeps to it.
    [[nodiscard]] const std::vector<Goal>& rules() const { return rules_; }

    /// The copy of the hardware that proofs are about.
    [[nodiscard]] const Restricted& hardware() const { return *possible_; }
    /// For a proof: the latch that says that every earlier step has kept to the assumptions, or `always`.
    [[nodiscard]] Lit was_legal() const { return was_legal_; }

    /// Each register bit at each value: worth keeping a state for, when first seen.
    [[nodiscard]] std::vector<Lit> landmarks() const;
    [[nodiscard]] InputShape shape() const;

    /// The opening and `steps` more, which may be 0 or 1, with inputs as near to zero as the assumptions allow.
    [[nodiscard]] Sequence quiet_start(std::uint64_t steps) const;
    /// The opening and one step with these inputs, if the assumptions allow that. The opening is quiet, or else has the
    /// same inputs, as one about `$stable` needs.
    [[nodiscard]] std::optional<Sequence> start_with(const Bits& inputs) const;
    /// The sequence with the values that this graph takes for the inputs which it ignores.
    [[nodiscard]] Sequence spelled_out(const Sequence& sequence) const;
    /// A test that spells those out. With a clock, it goes on past the opening, and to where it shows what the last
    /// edge did, if the assumptions allow that.
    [[nodiscard]] Test to_test(std::string name, const Sequence& sequence) const;

private:
    void follow_rules();
    [[nodiscard]] Lit surely(Lit lit) const { return rails_ ? rails_->surely(lit) : lit; }
    /// `steps` legal steps to follow a legal `prefix`, with the inputs `preferred` where those will do.
    [[nodiscard]] std::optional<Sequence> continuation(const Sequence& prefix, std::uint64_t steps,
                                                       const Bits& preferred) const;
    [[nodiscard]] Sequence legal_steps(const Sequence& sequence) const;
    [[nodiscard]] Sequence ending(const Sequence& steps) const;

    const Design& design_;
    Rests rests_ = Rests::free;
    Aig aig_;
    std::shared_ptr<Restricted> tested_;
    std::shared_ptr<Restricted> possible_;  ///< The same, where tests can do all that the hardware can.
    std::optional<Rails> rails_;            ///< Of what is tested. A graph for proofs alone has none.
    std::uint32_t first_rail_ = 0;          ///< The first node that those added.
    std::vector<Goal> rules_;
    Goal legal_{always, always};
    Lit was_legal_ = always;
    Goal earns_;
    Goal counts_;
};

}  // namespace hilt
