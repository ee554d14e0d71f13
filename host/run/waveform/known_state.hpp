#pragma once

// Simulates an instant at a time, where what is known of the design decides what comes next: for a testbench that reads
// its outputs, and at a gap in the dump.

#include <deque>

#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/run/prediction/array_simulator.hpp"
#include "host/run/waveform/instant_logic.hpp"

namespace hilt::measure {

/// It has a lane for edges that see the old values of inputs which change with them, and one for the new.
class KnownState {
public:
    /// At power-up. The logic must outlive it.
    explicit KnownState(const InstantLogic& logic);

    /// Takes one instant in each lane.
    void take(std::span<const Ternary> with_old, std::span<const Ternary> with_new);
    /// The outputs that both lanes know under these idle inputs, and whether the first knows every register.
    std::pair<Bits, bool> look(std::span<const Ternary> inputs);
    /// How often the instant would have to come for no more registers to become unknown. The state stays as it is.
    std::uint64_t steps_to_forget(std::span<const Ternary> inputs);

private:
    [[nodiscard]] std::vector<Lit> roots() const;
    void evaluate(std::span<const Ternary> with_old, std::span<const Ternary> with_new);
    void run_arrays(std::span<const Ternary> with_old, std::span<const Ternary> with_new);
    [[nodiscard]] Lanes knows(Lit lit) const {
        return simulator_[rails_.surely(lit)] | simulator_[rails_.surely(!lit)];
    }

    const InstantLogic& logic_;
    Aig aig_;
    Rails rails_;
    Simulator simulator_;
    /// By lane, if there are large memories, of which `simulator_` knows only the last writes. They give the outputs
    /// that are known.
    std::deque<ArraySimulator> arrays_;
    std::uint64_t array_steps_ = 0;
};

}  // namespace hilt::measure
