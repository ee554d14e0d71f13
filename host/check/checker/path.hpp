#pragma once

#include <set>
#include <vector>

#include "host/check/checker/formula.hpp"
#include "host/model/design/design.hpp"

namespace hilt::check {

/// Consecutive steps of the hardware under some premises, in a formula. Only the logic that is asked for is encoded.
class Path {
public:
    enum class Start : std::uint8_t { power_up, any_state };

    /// The formula and the design must outlive it. Each step that is used must be required to be legal.
    Path(Formula& formula, const Design& design, const Premises& premises, Start start);

    [[nodiscard]] Formula& formula() const { return formula_; }
    [[nodiscard]] const Design& design() const { return design_; }

    Term at(std::size_t step, Lit lit);
    /// At least `count` rounds of the clocks came before this step.
    Term after(std::size_t step, std::size_t count);
    /// The step holds the resets if it is of the opening, and keeps to the assumptions.
    Term is_legal(std::size_t step);
    /// The first step is not of an opening that a premise asks for.
    Term is_past_opening();
    /// In the first step, the literal does not rest on a register that the opening has yet to define.
    Term is_defined(Lit lit);
    /// As the step begins, the register holds what the opening has made of a first value that it goes on to define.
    Term is_undefined(std::size_t step, std::size_t index);

private:
    Term leaf(const Aig::Node& node);
    /// Three-valued logic would know the literal in this step, if that is of the opening.
    Term is_known(std::size_t step, Lit lit);
    /// The same for an input or a latch. It needs what is known of the step before.
    Term is_known_leaf(std::size_t step, const Aig::Node& node);

    Formula& formula_;
    const Design& design_;
    const Netlist& hardware_;
    Start start_;
    std::set<std::size_t> assumed_;
    std::set<std::size_t> zeros_;
    std::vector<Reset> held_;
    std::vector<bool> excused_;
    std::vector<std::size_t> spans_;
    std::vector<bool> traced_;
    std::vector<std::size_t> tied_rests_;
    std::set<std::size_t> kept_;  ///< Of the ratio and the promises.
    Lit pause_;
    std::vector<Terms> terms_;  ///< By step and node. 0 until it is encoded.
    std::vector<Terms> known_;  ///< The same.
    Terms ages_;                ///< after(0, i + 1)
    Term is_power_up_ = yes;    ///< Of the first step.
};

}  // namespace hilt::check
