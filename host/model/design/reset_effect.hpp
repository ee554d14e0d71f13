#pragma once

// What holding some inputs does to a design's registers while every clock ticks, by three-valued simulation.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/interface.hpp"
#include "host/model/design/netlist.hpp"
#include "host/model/design/partial_step.hpp"

namespace hilt {

/// What an input does when it alone is held at a level.
struct ResetEffect {
    Reset reset;
    Bits forced;  ///< By latch.
};

class ResetEffects {
public:
    /// Of the interface, it reads the clocks alone. Both must outlive it.
    ResetEffects(const Netlist& netlist, const Interface& interface) : netlist_(netlist), interface_(interface) {}

    [[nodiscard]] const Netlist& netlist() const { return netlist_; }

    ResetEffect of(const Port& port, bool level);
    /// By latch: it has no initial value, and holding the resets from power-up does not define it.
    [[nodiscard]] Bits undefined_after(std::span<const Reset> resets, std::size_t steps) const;
    /// The steps in which each clock gets `pulses` whole pulses, if that is given, or one with a plain clock.
    /// Otherwise, those after which the resets define no more. Throws an input error if they are too many.
    [[nodiscard]] std::size_t opening_steps(std::span<const Reset> resets, std::optional<std::size_t> pulses) const;
    /// The register bits that an opening with this reset alone defines, if its length is hilt's to choose. Else 0.
    [[nodiscard]] std::size_t defined_in_time(const Reset& reset) const;

private:
    using State = std::vector<Certain>;

    /// One in which these resets are all that is known of the ports.
    [[nodiscard]] PartialStep<Certain> step_under(std::span<const Reset> asserted) const;
    [[nodiscard]] State at_power_up() const;
    [[nodiscard]] Bits undefined_in(const State& state) const;
    [[nodiscard]] std::vector<State> clock_states() const;
    [[nodiscard]] std::size_t steps_to_define(std::span<const Reset> resets, State state) const;

    const Netlist& netlist_;
    const Interface& interface_;
    std::vector<State> clock_states_;  ///< Empty until they are needed.
};

}  // namespace hilt
