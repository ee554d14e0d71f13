#include "host/run/prediction/array_simulator.hpp"

#include <algorithm>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/rails.hpp"

namespace hilt {

ArraySimulator::ArraySimulator(const Netlist& netlist, std::span<const Lit> roots, const Groups& groups)
    : input_width_(netlist.input_width) {
    const LargeMemories& large = large_memories_of(netlist);
    // The words that are read become known inputs, after the design's.
    Aig reordered;
    Copier reorder(netlist.aig, reordered);
    reorder.copy_inputs(input_width_);
    for (const LargeMemories::Read& read : large.reads) {
        reads_.push_back({.memory = read.memory, .offset = reordered.inputs().size()});
        for (const Lit bit : read.data) reorder.bind(bit, reordered.add_input());
    }
    inputs_ = Bits(2 * reordered.inputs().size());
    Word needed = large.ports();
    needed.insert(needed.end(), roots.begin(), roots.end());
    for (const LargeMemory& memory : large.memories)
        needed.insert(needed.end(), memory.latches.begin(), memory.latches.end());
    needed = reorder(needed);
    reorder.finish();

    // Constants go in only once there are rails. Before, they could cancel two unknown values against each other.
    Aig with_rails;
    const Rails rails(reordered, with_rails, inputs_.width() / 2, needed);
    Copier fold(with_rails, aig_);
    fold.copy_inputs(inputs_.width());
    for (const LargeMemory& memory : large.memories) {
        for (const Lit latch : memory.latches) {
            fold.bind(rails.surely(reorder(latch)), always);
            fold.bind(rails.surely(reorder(!latch)), never);
        }
    }
    Word simulated;
    const Surely surely = [&](Lit lit) { return fold(rails.surely(reorder(lit))); };
    const auto rails_of = [&](const Word& word) {
        RailWord own;
        for (const Lit lit : word) {
            simulated.push_back(own.ones.emplace_back(surely(lit)));
            simulated.push_back(own.zeros.emplace_back(surely(!lit)));
        }
        return own;
    };
    for (std::size_t i = 0; i < reads_.size(); ++i) reads_[i].index = rails_of(large.reads[i].index);
    for (const LargeMemory& memory : large.memories) {
        for (const auto& [index, enable, data] : memory.writes) {
            if (std::ranges::any_of(enable, [&](Lit lit) { return surely(!lit) != always; }))
                writes_.push_back({arrays_.size(), rails_of(index), rails_of(enable), rails_of(data)});
        }
        arrays_.emplace_back(memory);
    }
    groups_ = groups(aig_, surely);
    fold.finish();
    for (const Word& group : groups_) simulated.insert(simulated.end(), group.begin(), group.end());
    values_.resize(groups_.size());
    simulator_.emplace(aig_, simulated);
}

Bits ArraySimulator::bits_of(const Word& lits) const {
    if (lits.size() <= 64) {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < lits.size(); ++i) word |= ((*simulator_)[lits[i]] & 1U) << i;
        return Bits(lits.size(), word);
    }
    std::vector<std::uint64_t> words(words_for(lits.size()));
    for (std::size_t i = 0; i < lits.size(); ++i) words[i / 64] |= ((*simulator_)[lits[i]] & 1U) << (i % 64);
    return Bits::from_words(lits.size(), words);
}

Masked ArraySimulator::value_of(const RailWord& word) const {
    const Bits ones = bits_of(word.ones);
    return {ones, ones | bits_of(word.zeros)};
}

// No index depends on the word that it reads, so each round settles at least one more read.
void ArraySimulator::settle() {
    for (bool has_changed = true; has_changed;) {
        simulator_->set_inputs(0, inputs_);
        simulator_->evaluate();
        for (const Read& read : reads_) {
            const Masked word = arrays_[read.memory].read(value_of(read.index));
            inputs_.assign(read.offset, word.value);
            inputs_.assign((inputs_.width() / 2) + read.offset, ~word.care);
        }
        has_changed = inputs_ != simulator_->inputs(0);
    }
}

void ArraySimulator::take_step(const Block& block, std::size_t step) {
    const auto in_step = [&](std::span<const std::uint64_t> words) {
        return words.empty() ? Bits(input_width_)
                             : Bits::from_words(input_width_, words.subspan(step * words_for(input_width_)));
    };
    inputs_.assign(0, in_step(block.inputs));
    inputs_.assign(inputs_.width() / 2, in_step(block.unknown));
    settle();
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        const Bits bits = bits_of(groups_[group]);
        std::ranges::copy(bits.words(), std::span(values_[group]).subspan(step * bits.words().size()).begin());
    }
    for (const Write& write : writes_) {
        if (!bits_of(write.enable.zeros).all())
            arrays_[write.memory].write(value_of(write.index), value_of(write.enable), value_of(write.data));
    }
    simulator_->advance();
}

void ArraySimulator::run(const Block& block) {
    for (std::size_t group = 0; group < groups_.size(); ++group)
        values_[group].resize(block.steps * words_for(groups_[group].size()));
    for (const Block::Piece& piece : block.pieces) {
        if (piece.first_step == 0) {
            simulator_->restart();
            for (MemoryArray& array : arrays_) array.power_up();
        }
        for (std::size_t step = piece.begin; step < piece.begin + piece.steps; ++step) take_step(block, step);
    }
}

}  // namespace hilt
