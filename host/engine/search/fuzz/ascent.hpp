#pragma once

// How far up one slope the search has come, and in which states.

#include <cstdint>
#include <vector>

#include "host/engine/search/fuzz/echoes.hpp"
#include "host/engine/search/fuzz/slopes.hpp"
#include "host/engine/search/state.hpp"
#include "host/engine/simulate/wide_simulator.hpp"

namespace hilt::fuzz {

class Ascent {
public:
    /// The simulator must have the slope's literals among its roots. Both must outlive it.
    Ascent(const Slope& slope, const WideSimulator& simulator);

    struct Comparison {
        Lanes higher = 0;
        Lanes level = 0;
    };
    /// Compares some of the simulator's 64 lanes from `64 * word` on with the record.
    [[nodiscard]] Comparison compare(std::size_t word, Lanes among) const;
    /// Makes the highest of those lanes the record, and returns them. The caller sets the summits.
    Lanes raise(std::size_t word, Lanes among);
    [[nodiscard]] bool is_at_top() const;
    /// The first part of the obstacle that the record lacks, or `unset`.
    [[nodiscard]] Lit missing() const;
    [[nodiscard]] const Slope& slope() const { return *slope_; }

    std::vector<StateRef> summits;  ///< Some of the states that hold the record. The first is the shallowest.
    Tries tries;
    Tries added;                 ///< The part of those that is this climb's.
    const Echo* echo = nullptr;  ///< That of the lanes in which it last rose.
    int heat = 0;                ///< How many more runs it gets for having risen.

private:
    const Slope* slope_;
    const WideSimulator* simulator_;
    Word places_;
    std::vector<Lanes> record_;  ///< By literal: no lanes or all.
};

}  // namespace hilt::fuzz
