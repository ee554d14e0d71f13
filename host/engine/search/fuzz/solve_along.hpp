#pragma once

// A run that nearly passes an obstacle mostly has the right shape and the wrong data: a checksum, an address, a key.
// So the solver gets that run with only some inputs free, and with the narrow registers held to the values that they
// had. The control path then folds away, and what is left is the comparison that failed, however long the run is.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/search/state.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

class RunSolver {
public:
    /// The arguments must outlive it.
    RunSolver(const Aig& aig, const InputShape& shape, std::span<const Word> registers, Random& random);

    struct Solution {
        StateRef start;
        Sequence steps;
    };
    /// Makes one try, with a random stretch of the way to `near`, and a random choice of what is free. The solution has
    /// at most `longest` steps. The try gives up after about `budget` work.
    std::optional<Solution> solve(const StateRef& near, Lit obstacle, std::uint64_t longest, std::uint64_t budget,
                                  const Deadline& deadline);

    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    Bits free_inputs(bool only_data);

    const Aig& aig_;
    const InputShape& shape_;
    Random& random_;
    std::vector<Bits> narrow_;  ///< The latches of registers below each of some widths.
    std::uint64_t work_ = 0;
};

}  // namespace hilt::fuzz
