#pragma once

// The one definition of a step. The netlist, the simulators' harness, the exported testbench, the bench of a SystemC
// model and the waveform of a test are each made from it. tests/hil/player holds the gateware to it.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/template.hpp"

namespace hilt {

/// A bit for each clock of a design, in the order of Interface::clocks.
using ClockSet = std::uint64_t;
inline constexpr std::size_t most_clocks = 64;

constexpr ClockSet clock_bit(std::size_t index) {
    return ClockSet{1} << index;
}

/// A part of a step. The design settles in each before the next begins.
struct StepPhase {
    enum class Kind : std::uint8_t {
        apply,    ///< The inputs take the step's values.
        sample,   ///< Outputs and decisions are read. No pin moves.
        edge,     ///< The clocks that tick have their edges, all at once, while the inputs still stand.
        release,  ///< Pulsed clocks return. That fires nothing, so it may coincide with the next step's `apply`.
    };

    Kind kind = Kind::apply;
    bool level = false;  ///< Of the pin of a lone pulsed clock that ticks, from this phase on.
};

class Clocking {
public:
    /// A design without a clock has the phases of a rising one, and no pin for them to move. Throws an input error if
    /// the declared periods take too many steps to repeat.
    explicit Clocking(std::vector<Clock> clocks = {});
    explicit Clocking(const Interface& interface) : Clocking(interface.clocks) {}

    [[nodiscard]] const std::vector<Clock>& clocks() const { return clocks_; }
    [[nodiscard]] ClockSet all() const { return all_; }
    [[nodiscard]] ClockSet toggled() const { return toggled_; }
    /// Those that have a period.
    [[nodiscard]] ClockSet related() const { return related_; }
    /// The pins that are high at power-up, which is also where pulsed clocks are between their ticks.
    [[nodiscard]] ClockSet first_levels() const { return first_levels_; }
    /// What the related clocks do in each step in which they do not rest, from power-up and then over again. No entry
    /// is 0. Empty if there are none.
    [[nodiscard]] const std::vector<ClockSet>& table() const { return table_; }

    /// Those of one step, in order.
    [[nodiscard]] const std::vector<StepPhase>& phases() const { return phases_; }
    /// The phases for a template: `kind` is the enumerator's name, and `level` is 0 or 1.
    [[nodiscard]] std::vector<TemplateData> phase_data() const;

private:
    std::vector<Clock> clocks_;
    ClockSet all_ = 0;
    ClockSet toggled_ = 0;
    ClockSet related_ = 0;
    ClockSet first_levels_ = 0;
    std::vector<ClockSet> table_;
    std::vector<StepPhase> phases_;
};

/// Follows the clocks through one test, from power-up.
class Ticker {
public:
    /// The clocking must outlive it.
    explicit Ticker(const Clocking& clocking) : clocking_(&clocking), levels_(clocking.first_levels()) {}

    /// The pins that are high while the present step is sampled. Those that tick are inverted for its edge.
    [[nodiscard]] ClockSet levels() const { return levels_; }
    /// What ticks in the present step if nothing rests.
    [[nodiscard]] ClockSet due() const;
    /// What ticks in it with these packed inputs.
    [[nodiscard]] ClockSet ticks(std::span<const std::uint64_t> inputs) const;
    /// Sets the rest bits of packed inputs so that just these clocks tick. False if no inputs can do that now.
    [[nodiscard]] bool set_rests(ClockSet ticks, std::span<std::uint64_t> inputs) const;
    /// Ends the present step, in which these clocks ticked.
    void advance(ClockSet ticks);

private:
    const Clocking* clocking_;
    ClockSet levels_;
    std::size_t place_ = 0;  ///< In the table.
};

}  // namespace hilt
