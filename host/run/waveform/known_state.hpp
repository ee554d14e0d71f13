#pragma once

// Simulates an instant at a time, where what is known of the design decides what comes next: for a testbench that reads
// its outputs, and at a gap in the dump.

#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/run/waveform/instant_logic.hpp"

namespace hilt::measure {

/// It has a lane for edges that see the old values of inputs which change with them, and one for the new.
class KnownState {
public:
    /// At power-up. The logic must outlive it.
    explicit KnownState(const InstantLogic& logic);

    /// Takes one instant in each lane.
    void take(std::span<const Ternary> with_old, std::span<const Ternary> with_new);
    /// The outputs that both lanes know under these inputs, and whether the first knows every register.
    std::pair<Bits, bool> look(std::span<const Ternary> inputs);
    /// Takes the instant again and again. Returns after how many times no more registers became unknown.
    std::uint64_t repeat_while_losing(std::span<const Ternary> inputs);

private:
    [[nodiscard]] std::vector<Lit> roots() const;
    void evaluate(std::span<const Ternary> with_old, std::span<const Ternary> with_new);
    [[nodiscard]] Lanes knows(Lit lit) const {
        return simulator_[rails_.surely(lit)] | simulator_[rails_.surely(!lit)];
    }

    const InstantLogic& logic_;
    Aig aig_;
    Rails rails_;
    Simulator simulator_;
};

}  // namespace hilt::measure
