#pragma once

// The one definition of a step. The netlist, the simulators' harness, the exported testbench, the bench of a SystemC
// model and the waveform of a test each walk its phases. tests/hil/player holds the gateware to them.

#include <cstdint>
#include <optional>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/template.hpp"

namespace hilt {

/// A part of a step. The design settles in each before the next begins.
struct StepPhase {
    enum class Kind : std::uint8_t {
        apply,    ///< The inputs take the step's values.
        sample,   ///< Outputs and decisions are read. No pin moves.
        edge,     ///< The clock has its active edge, while the inputs still stand.
        release,  ///< The clock returns. Nothing is read, so this may coincide with the next step's `apply`.
    };

    Kind kind = Kind::apply;
    bool level = false;  ///< Of the clock's pin, from this phase on.
};

class Clocking {
public:
    /// A design without a clock has the phases of a rising one, and no pin for them to move.
    explicit Clocking(std::optional<Clock> clock = std::nullopt);
    explicit Clocking(const Interface& interface);

    [[nodiscard]] const std::optional<Clock>& clock() const { return clock_; }
    /// Those of one step, in order.
    [[nodiscard]] const std::vector<StepPhase>& phases() const { return phases_; }
    /// The level of the clock's pin in a phase.
    [[nodiscard]] bool level(StepPhase::Kind kind) const;
    /// The phases for a template: `kind` is the enumerator's name, and `level` is 0 or 1.
    [[nodiscard]] std::vector<TemplateData> phase_data() const;

private:
    std::optional<Clock> clock_;
    std::vector<StepPhase> phases_;
};

}  // namespace hilt
