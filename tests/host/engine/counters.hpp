#pragma once

#include "host/engine/graph/words.hpp"

namespace hilt::testing {

inline Word add_register(Aig& aig, std::size_t width) {
    Word word;
    for (RegisterBit place{aig.add_register()}; place.bit < width; ++place.bit)
        word.push_back(aig.add_latch(false, place));
    return word;
}

inline void set_next(Aig& aig, const Word& latches, const Word& next) {
    for (std::size_t i = 0; i < latches.size(); ++i) aig.set_next(latches[i], next[i]);
}

inline Word plus(Aig& aig, const Word& word, std::uint64_t amount) {
    return sum(aig, word, constant_word(amount, word.size()));
}

}  // namespace hilt::testing
