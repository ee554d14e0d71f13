#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "hil/core/test.hpp"

namespace hilt::testing {

/// Any value of that width.
inline Bits random_bits(std::size_t width, std::mt19937_64& random) {
    std::vector<std::uint64_t> words(words_for(width));
    for (std::uint64_t& word : words) word = random();
    return Bits::from_words(width, words);
}

/// A design that never forgets an edge. While input bit 0 is low its outputs stand still. Otherwise one of them flips
/// now and then, so that a hold has runs of every length and a change in every byte.
class StandIn {
public:
    explicit StandIn(std::size_t output_bits) : state_(output_bits) {}

    [[nodiscard]] Bits outputs(const Bits& inputs) const {
        Bits outputs = state_;
        for (std::size_t bit = 0; bit < inputs.width(); ++bit) {
            if (inputs[bit]) outputs.flip(bit % outputs.width());
        }
        return outputs;
    }

    void edge(const Bits& inputs) {
        history_ = (history_ + inputs.words().back()) * 6364136223846793005U + 1;
        if (inputs[0] && history_ >> 62 == 0) state_.flip((history_ >> 32) % state_.width());
    }

    /// Plays a test without any gateware.
    Trace play(const Test& test) {
        Trace trace(state_.width());
        for (const Row& row : test.rows) {
            for (std::uint64_t step = 0; step < row.repeat; ++step) {
                trace.push_back(outputs(row.inputs));
                edge(row.inputs);
            }
        }
        return trace;
    }

private:
    Bits state_;
    std::uint64_t history_ = 0;
};

}  // namespace hilt::testing
