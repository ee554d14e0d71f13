#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/graph/aig.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// Lays the steps that follow a known state side by side in one combinational graph. Logic is built on demand, and
/// most of it folds away because the state is constant.
class Unroller {
public:
    Unroller(const Aig& aig, Bits state);

    /// The value of `lit` in a step, as a literal of flat().
    Lit at(std::size_t step, Lit lit);
    [[nodiscard]] const Aig& flat() const { return flat_; }

    /// The inputs of the first `steps` steps in a solution over flat(). An input that the solver did not need keeps
    /// its value from the step before, beginning with `previous`.
    [[nodiscard]] Sequence inputs(const Sat& sat, std::size_t steps, Bits previous) const;
    /// In the units of Sat::work().
    [[nodiscard]] std::uint64_t work() const { return (visits_ * 10) + (images_.size() * aig_.size() / 4); }

private:
    const Aig& aig_;
    Bits state_;
    Aig flat_;
    std::vector<std::vector<Lit>> images_;  ///< By step, then by node.
    std::uint64_t visits_ = 0;
};

}  // namespace hilt
