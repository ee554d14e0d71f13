#pragma once

// Runs of 512 lanes that begin in any states, for techniques that try many variants of a test at once. Inputs are flat
// rows of words, since a vector object for each lane and step would cost more than the step does.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/simulate/kernel.hpp"
#include "host/engine/simulate/step_program.hpp"

namespace hilt {

/// It starts at power-up with all inputs 0, and does not refer to the graph once it is made.
class WideSimulator {
public:
    /// Tests drive the graph's first `input_width` inputs.
    WideSimulator(const Aig& aig, std::span<const Lit> roots, std::size_t input_width);

    /// Puts every lane at power-up.
    void restart();
    /// Puts the first lanes in these states, which have a bit for each latch of the graph. The others get all zeros.
    void set_states(std::span<const Bits* const> states);
    /// Latches outside the cone read as 0.
    [[nodiscard]] Bits state(std::size_t lane) const;
    /// Each lane takes the packed inputs at `row + lane * stride`, until they are set again.
    void set_inputs(const std::uint64_t* row, std::size_t stride);

    /// Settles the logic, after which values can be read. Returns the work, like the next.
    std::uint64_t evaluate() { return work_of(program_.settle); }
    /// Loads every latch with its next value, as settled by the last evaluate(). Nothing may be set in between.
    std::uint64_t advance() { return work_of(program_.advance); }

    /// Where a root, an input or a latch of the cone is. Values are read by their places.
    [[nodiscard]] Lit place(Lit lit) const { return program_.place(lit); }
    /// The 64 lanes from `64 * word` on.
    [[nodiscard]] std::uint64_t lanes(Lit place, std::size_t word) const {
        return slots_[place.node()].words[word] ^ (std::uint64_t{0} - (place.code() & 1U));
    }
    /// The index of the first of `places` that is true in any lane, or their number.
    [[nodiscard]] std::size_t first_true(std::span<const Lit> places) const {
        return hilt::first_true(places, slots_.data());
    }

    /// The work of a step in which nothing is skipped, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t cost() const { return 100 + (3 * program_.muxes / 2); }
    /// That of state().
    [[nodiscard]] std::uint64_t state_cost() const { return 100 + program_.latches.size(); }

private:
    std::uint64_t work_of(std::span<const StepProgram::Run> runs) {
        return 50 + (2 * (runs.size() + execute(runs, slots_.data())));
    }

    StepProgram program_;
    Bits initial_;
    std::size_t input_width_;
    std::vector<Wide> slots_;
};

}  // namespace hilt
