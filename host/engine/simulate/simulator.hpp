#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/graph/aig.hpp"
#include "host/engine/simulate/step_program.hpp"

namespace hilt {

/// One bit for each of the runs that a Simulator carries side by side.
using Lanes = std::uint64_t;
inline constexpr std::size_t lane_count = 64;

constexpr Lanes lane_bit(std::size_t lane) {
    return Lanes{1} << lane;
}

/// The value of every latch at power-up.
Bits initial_state(const Aig& aig);

/// Bit-parallel simulation of the part of a graph that some roots depend on. It starts at power-up with all inputs 0.
class Simulator {
public:
    Simulator(const Aig& aig, std::span<const Lit> roots);

    /// For as long as the graph lasts.
    [[nodiscard]] const Aig& aig() const { return *aig_; }

    /// Puts every lane at power-up.
    void restart();
    /// `state` has a bit for each latch of the graph. Those outside the cone are ignored, and read back as 0.
    void set_state(std::size_t lane, const Bits& state);
    [[nodiscard]] Bits state(std::size_t lane) const;
    /// Sets the graph's first inputs, until they are set again.
    void set_inputs(std::size_t lane, const Bits& inputs);
    [[nodiscard]] const Bits& inputs(std::size_t lane) const { return inputs_[lane]; }

    /// Settles the logic, after which values can be read.
    void evaluate();
    /// Loads every latch with its next value, as settled by the last evaluate(). Nothing may be set in between.
    void advance();

    [[nodiscard]] bool simulates(Lit lit) const { return program_.cone[lit.node()]; }
    /// `lit` must be a root, an input, or a latch that a root depends on.
    [[nodiscard]] Lanes operator[](Lit lit) const {
        return values_[program_.slot_of[lit.node()]] ^ (Lanes{0} - (lit.code() & 1U));
    }
    [[nodiscard]] bool in_lane(std::size_t lane, Lit lit) const { return ((*this)[lit] & lane_bit(lane)) != 0; }
    /// The work of one step, in gate evaluations.
    [[nodiscard]] std::uint64_t cost() const { return cost_; }

private:
    const Aig* aig_;
    Bits initial_;
    StepProgram program_;
    std::vector<Lanes> values_;  ///< By slot.
    std::uint64_t cost_;
    std::array<Bits, lane_count> inputs_;
};

}  // namespace hilt
