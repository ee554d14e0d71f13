#pragma once

// Three-valued simulation of a netlist with large memories, each as an array. What a step reads may come from any step
// before it, so the steps run one after another.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/block.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/large_memories.hpp"
#include "host/run/prediction/memory_array.hpp"

namespace hilt {

class ArraySimulator {
public:
    /// Gives a root's rail, as Rails does.
    using Surely = std::function<Lit(Lit)>;
    /// Makes, in a graph of rails, the groups of literals to record.
    using Groups = std::function<std::vector<Word>(Aig&, const Surely&)>;

    ArraySimulator(const Netlist& netlist, std::span<const Lit> roots, const Groups& groups);
    ArraySimulator(const ArraySimulator&) = delete;
    ArraySimulator& operator=(const ArraySimulator&) = delete;

    /// Like those of BlockSimulator.
    void run(const Block& block);
    [[nodiscard]] const std::uint64_t* values(std::size_t group) const { return values_[group].data(); }

private:
    struct RailWord {
        Word ones;
        Word zeros;
    };
    struct Read {
        std::size_t memory = 0;
        RailWord index;
        std::size_t offset = 0;  ///< Of its word among the inputs.
    };
    struct Write {
        std::size_t memory = 0;
        RailWord index;
        RailWord enable;
        RailWord data;
    };

    [[nodiscard]] Bits bits_of(const Word& lits) const;
    [[nodiscard]] Masked value_of(const RailWord& word) const;
    /// Evaluates the step until each read has the word at its index.
    void settle();
    void take_step(const Block& block, std::size_t step);

    std::size_t input_width_;
    Aig aig_;
    std::optional<Simulator> simulator_;
    std::vector<MemoryArray> arrays_;
    std::vector<Read> reads_;
    std::vector<Write> writes_;
    std::vector<Word> groups_;
    Bits inputs_;  ///< The design's and then the words that are read, as from masked_inputs().
    std::vector<std::vector<std::uint64_t>> values_;
};

}  // namespace hilt
