#pragma once

// What a model is told of the clocks. A clocked model is given every step. A cycle model knows nothing of ticks, so it
// is given the steps with an active edge, for as long as the test does to the design what those alone would.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "hil/core/bits.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/interface.hpp"

namespace hilt {

/// How the inputs of a design with one clock can change its state away from the active edge. The masks are as wide as
/// the packed inputs.
struct BetweenEdges {
    Bits acting;  ///< Those that can in a step with no tick.
    Bits held;    ///< Those that must stand until a toggled clock has returned. None if that edge changes nothing.
    bool needs_reset = false;  ///< None acts while the resets are released.
    /// Whether a pulse changes nothing in a step with these inputs, as while a reset holds every register. Any thread
    /// may call it. It may be empty.
    std::function<bool(const Bits& inputs)> ignores_pulse;

    /// For a design of which only the ports are known: any input can.
    static BetweenEdges unknown(const Interface& interface);
};

/// The clocks in one step.
struct StepClocks {
    ClockSet ticks = 0;
    ClockSet levels = 0;  ///< As in Ticker.
};

/// Follows one test after another.
class ModelClocks {
public:
    /// With `cycles` it serves a cycle model, and the design must not have several clocks.
    ModelClocks(const Interface& interface, std::optional<BetweenEdges> cycles);

    /// Whether a step can differ from a whole cycle of every clock. Otherwise next() always gives the same.
    [[nodiscard]] bool can_vary() const { return can_vary_; }
    /// Goes back to power-up.
    void restart();
    /// Takes a step with these packed inputs. Nothing if the model must not be given it, and so cannot judge it.
    std::optional<StepClocks> next(std::span<const std::uint64_t> inputs);

private:
    /// Whether a step with no tick asserts a reset, and is as good as a cycle.
    bool stands_for_cycle(const Bits& inputs);
    /// Whether the steps so far still do what their active edges alone would.
    bool keeps_to_cycles(const Bits& now, bool ticks, bool is_active);

    std::shared_ptr<const Clocking> clocking_;
    Ticker ticker_;
    bool can_vary_;
    std::optional<BetweenEdges> cycles_;
    Masked released_;  ///< The resets.

    std::optional<Bits> last_;  ///< The inputs of the latest step that may have changed the state.
    Bits at_edge_;              ///< Those of the latest active edge.
    int changes_ = 0;           ///< Of the acting inputs since then.
    bool is_lost_ = false;
    std::pair<Bits, bool> last_asked_;  ///< Of `ignores_pulse`, with its answer.
};

}  // namespace hilt
