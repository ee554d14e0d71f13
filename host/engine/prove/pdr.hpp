#pragma once

#include <span>
#include <vector>

#include "host/engine/prove/any_step.hpp"
#include "host/engine/prove/samples.hpp"

namespace hilt {

/// How far PDR has come with one goal. It goes on from there.
struct Frames {
    /// No state of the cube is within `level` steps of the samples that there were.
    struct Blocked {
        Cube cube;
        std::size_t level = 0;
        Bits obstacle;  ///< If it is not empty: a state of its frame from which a step leads into the cube.
    };

    std::vector<Blocked> blocked;
    std::size_t depth = 0;
    std::vector<bool> is_visible;  ///< By latch. The others are as free as inputs.
};

struct PdrResult {
    Answer answer = Answer::unknown;  ///< For `yes`, the samples have a witness.
    std::vector<Clause> clauses;      ///< Inductive whatever the answer is. For `no`, they rule the goal out.
    std::vector<Clause> facts;        ///< Those that it took for granted.
};

/// Can the goal, which the samples must be watching, ever be true? `facts` are clauses over latches that hold in
/// every reachable state.
PdrResult reach_by_pdr(const Aig& aig, Lit goal, const Merges& merges, std::span<const Clause> facts, Samples& samples,
                       Frames& frames, Budget& budget);

}  // namespace hilt
