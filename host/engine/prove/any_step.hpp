#pragma once

// What every proof by induction asks about: one step from any state. Logic is copied only when a question needs it, and
// latches that are known to be equal are one latch in the copy, so the solver never sees most of a large design.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/prove/budget.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// By latch: the constant, or the literal of a latch, that it always equals. A latch that others name names itself.
using Merges = std::vector<Lit>;

/// Each latch stands for itself.
Merges no_merges(const Aig& aig);

class AnyStep {
public:
    /// All must outlive it, and the graph must not grow meanwhile.
    AnyStep(const Aig& aig, const Merges& merges, Budget& budget);
    AnyStep(const AnyStep&) = delete;
    AnyStep& operator=(const AnyStep&) = delete;
    ~AnyStep() { charge(); }

    /// A literal of the graph in this step, as a literal of `flat`.
    Lit now(Lit lit) { return copy_(lit); }
    /// The value that a literal of a latch takes on. Merges do not apply to that latch itself.
    Lit next(Lit latch) { return copy_(aig_.latches()[aig_.node(latch).index].next) ^ latch.negated(); }
    /// An input of the graph, or `unset` if nothing has needed it.
    [[nodiscard]] Lit image(Lit input) const { return copy_.image(input); }
    /// Any literals in the step after this one, which has inputs of its own. The latches that are `cut` may then have
    /// any value.
    Word later(std::span<const Lit> lits, const std::vector<bool>& cut);

    /// Like Sat::solve(), within the budget.
    Answer solve(std::span<const Lit> assumed);
    Answer solve(std::span<const Lit> assumed, std::span<const Lit> any_of);

    /// Gives all lanes the inputs and latches of the last solution.
    void load_solution();
    /// Computes the gates from the inputs and latches in `values`.
    void evaluate();
    [[nodiscard]] Lanes operator[](Lit lit) const { return values[lit.node()] ^ (Lanes{0} - (lit.code() & 1U)); }

    Aig flat;  ///< Its first nodes are the graph's latches, in their order.
    Sat sat;
    std::vector<Lanes> values;  ///< By node of `flat`.

private:
    void charge();

    const Aig& aig_;
    const Merges& merges_;
    Budget& budget_;
    Copier copy_;
    std::uint64_t charged_ = 0;
};

}  // namespace hilt
