#pragma once

// Works backward from the open goals to what they need first. The way leads through signals that have never been true,
// and through the registers behind them, and ends at an *obstacle*: a conjunction whose parts have all been true, but
// never together. Its parts in some order make a slope.
//
// The part that stays missing may be an old verdict, such as a flag that a checksum was wrong. So behind such a part,
// each gate whose operands have never had some pair of values is an obstacle too.

#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/fuzz/census.hpp"
#include "host/engine/search/fuzz/slopes.hpp"

namespace hilt::fuzz {

struct Obstacles {
    std::vector<Slope> slopes;
    Word others;  ///< Further ones, which are only worth watching for.
};

/// A random choice of those that lie before `goals`. It adds gates for some.
Obstacles obstacles_before(std::span<const Lit> goals, Aig& aig, const Census& census, const History& history,
                           Random& random);

}  // namespace hilt::fuzz
