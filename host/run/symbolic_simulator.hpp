#pragma once

// Three-valued simulation forgets that two unknowns are the same one, and so gives up on `(x + 1) - x`. Here each
// signal is a formula over the unknown bits of the steps so far. All that is known folds away, and SAT settles the
// rest.

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "hil/core/test.hpp"
#include "host/design/netlist.hpp"
#include "host/engine/random.hpp"
#include "host/engine/sat.hpp"

namespace hilt {

class SymbolicSimulator {
public:
    /// It simulates what `roots` depend on. The netlist must outlive it.
    SymbolicSimulator(const Netlist& netlist, std::span<const Lit> roots);

    /// Goes to power-up. Call it before the first step.
    void restart();
    /// Settles a step with the row's inputs.
    void evaluate(const Row& row);
    void advance();

    /// Whether the unknown bits can give a root either value in this step. The solver gives up after `conflicts`.
    Answer can_differ(Lit root, int conflicts);
    /// An input of the netlist that an unknown root's value comes from.
    [[nodiscard]] std::size_t source(Lit root) const { return facts_[value(root).node()].source; }
    /// One that a root's value may yet come from: that of a latch which is unknown now, if there is any.
    [[nodiscard]] std::size_t likely_source(Lit root) const;

    /// That of one step, and all since restart(), in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t cost() const { return gates_.size() + inputs_.size() + (2 * latches_.size()) + 20; }
    [[nodiscard]] std::uint64_t work() const { return work_ + (sat_ ? sat_->work() : 0); }

private:
    /// What is known of a node of the formulas.
    struct Facts {
        std::uint64_t samples = 0;  ///< Its value for 64 choices of the unknown bits.
        std::uint32_t pools = 0;    ///< Those that its variables come from.
        std::uint32_t source = 0;
        bool is_loose = false;  ///< A variable in it stands for a formula that grew too large.
        Answer differs = Answer::unknown;
    };
    struct Gate {
        std::uint32_t node = 0;
        Lit left;
        Lit right;
    };

    [[nodiscard]] Lit value(Lit lit) const { return values_[lit.node()] ^ lit.negated(); }
    [[nodiscard]] std::uint64_t samples(Lit formula) const;
    [[nodiscard]] bool varies(Lit formula) const;
    /// value(), after an unknown input has got its variable.
    Lit formula_of(Lit lit);
    Lit conjoin(Lit left, Lit right);
    void collect_garbage();

    const Netlist& netlist_;
    std::vector<Lit> roots_;
    std::vector<bool> is_power_up_;  ///< By input.
    std::vector<Lit> inputs_;
    std::vector<Aig::Latch> latches_;
    std::vector<Gate> gates_;
    std::vector<Lit> values_;  ///< By node of the netlist. An unknown input is `unset` until something reads it.
    std::vector<Lit> next_;

    Aig formulas_;
    std::vector<Facts> facts_;
    /// A step takes its variables from a pool that no latch depends on. So a long test asks the same questions again.
    std::uint32_t pool_ = 0;
    std::unordered_map<std::uint64_t, Lit> variables_;  ///< By pool and input.
    std::unique_ptr<Sat> sat_;
    Deadline no_deadline_;
    Random random_{1};
    std::size_t most_nodes_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace hilt
