#pragma once

// Three-valued simulation forgets that two unknowns are the same one, and so gives up on `(x + 1) - x`. Here each
// signal is a formula over the unknown bits. All that is known folds away. Random choices of those bits show most
// signals that can differ, and SAT settles the rest.

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hil/core/test.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/model/design/netlist.hpp"
#include "host/run/prediction/memory_array.hpp"

namespace hilt {

class SymbolicSimulator {
public:
    /// How far back the formulas reach.
    enum class Memory : std::uint8_t {
        /// Each unknown latch is a variable, shared only with its copies. A long test then asks the same few questions.
        one_step,
        all_steps,
    };

    /// It simulates what `roots` depend on. The netlist must outlive it.
    SymbolicSimulator(const Netlist& netlist, std::span<const Lit> roots);

    /// Goes to power-up. Call it before the first step.
    void restart(Memory memory);
    /// Settles a step with the row's inputs.
    void evaluate(const Row& row);
    void advance();

    /// Whether the unknown bits can give a root either value in this step. The solver gives up after `conflicts`, and
    /// is not asked if that is 0.
    Answer can_differ(Lit root, int conflicts);
    /// An input of the netlist that an unknown root's value comes from.
    [[nodiscard]] std::size_t source(Lit root) const { return samples_[root.node()].source; }
    /// One that a root's value may yet come from, through a latch that is unknown now. Else it is past the last input.
    [[nodiscard]] std::size_t likely_source(Lit root) const;

    /// That of one step, and all since restart(), in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t cost() const { return gates_.size() + inputs_.size() + (2 * latches_.size()) + 20; }
    [[nodiscard]] std::uint64_t work() const { return work_ + (sat_ ? sat_->work() : 0); }
    /// The formulas have taken all the memory that they may.
    [[nodiscard]] bool is_full() const;

private:
    /// Of a signal whose formula is no constant.
    struct Sample {
        std::uint64_t values = 0;  ///< For 64 choices of the unknown bits.
        std::uint32_t source = 0;

        [[nodiscard]] bool varies() const { return values != 0 && ~values != 0; }
    };
    struct Gate {
        std::uint32_t node = 0;
        Lit left;
        Lit right;
    };
    /// An unknown bit of a large memory. It keeps its formula while the addresses are known, so that a word which is
    /// read twice is the same both times.
    struct Stored {
        Lit formula = unset;
        Sample sample;
        std::uint64_t era = 0;  ///< In which the formula was made.
    };
    struct Array {
        MemoryArray known;
        std::map<std::pair<std::uint64_t, std::size_t>, Stored> unknown;  ///< By index and bit.
    };

    [[nodiscard]] Lit value(Lit lit) const { return values_[lit.node()] ^ lit.negated(); }
    [[nodiscard]] Sample sample(Lit lit) const;
    /// value(), after an unknown input has got its variable.
    Lit formula_of(Lit lit);
    /// For an input or a latch of the netlist.
    Lit variable_for(Lit leaf);
    void evaluate_unknown(const Gate& gate);
    void evaluate(std::span<const Gate> gates);
    /// The bits whose formulas are constants.
    [[nodiscard]] Masked constants_in(const Word& word) const;
    void read(const LargeMemories::Read& from);
    void write(Array& array, const LargeMemory::Write& to);
    /// Puts the latches of large memories as they are when a step begins.
    void hold_for_arrays();
    void forget();
    void clear_formulas();

    const Netlist& netlist_;
    std::vector<Lit> roots_;
    std::vector<bool> is_power_up_;  ///< By input.
    std::vector<Lit> inputs_;
    std::vector<Aig::Latch> latches_;
    std::vector<Gate> gates_;
    const LargeMemories& large_;
    std::vector<Array> arrays_;
    std::uint64_t era_ = 0;  ///< Counts the times that the variables were given other meanings.

    Memory memory_ = Memory::one_step;
    std::vector<Lit>
        values_;  ///< By node of the netlist, like the next two. An unknown input is `unset` until it is read.
    std::vector<Sample> samples_;
    std::vector<Lit> variables_;
    std::vector<Lit> next_;  ///< By latch, like the next.
    std::vector<Sample> next_samples_;

    Aig formulas_;
    std::vector<Answer> can_vary_;  ///< By node of the formulas, like the next: what the solver has said.
    std::vector<Lit> renamed_;      ///< All `unset`, but within forget().
    std::unique_ptr<Sat> sat_;
    Deadline no_deadline_;
    Random random_{1};
    std::uint64_t work_ = 0;
};

}  // namespace hilt
