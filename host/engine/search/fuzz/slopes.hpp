#pragma once

// Works backward from the open goals to what they need first. The way leads through signals that have never been true,
// and through the registers behind them, and ends at an *obstacle*: a conjunction whose parts have all been true, but
// never together. Its parts in some order make a *slope*, on which one state is higher than another if it is the first
// to have a part true that the other has not. The bits of a register, from the top down, make a slope too, which leads
// up a counter or a queue where nothing else is new on the way.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/search/fuzz/census.hpp"

namespace hilt::fuzz {

struct Slope {
    Word lits;               ///< The one that counts most comes first.
    Lit obstacle = unset;    ///< That all of them are true, unless the slope is of a register.
    double weight = 1;       ///< About how many goals lie behind it.
    std::uint64_t name = 0;  ///< The same for slopes that lead to the same place.
};

/// A random choice of those that lie before `goals`.
std::vector<Slope> slopes_to_obstacles(const Aig& aig, const Census& census, std::span<const Lit> goals,
                                       Random& random);

/// Up and down each register, and up the difference of two that are compared, for which it adds gates. Those that the
/// obstacles read weigh more, and some are climbed only while a rare part of an obstacle is true.
std::vector<Slope> slopes_of_registers(Aig& aig, std::span<const Word> registers, std::span<const Slope> obstacles,
                                       const Census& census, Random& random);

}  // namespace hilt::fuzz
