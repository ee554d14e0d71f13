#pragma once

// What every front end gives: a decision table, and apart from it the text that tools read. The two meet only in the
// keys that probes report. Circuits and automata give theirs by way of the Verilog that they emit.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "hil/core/source_set.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

struct Boundary;
class Clocking;

/// The design as files for Yosys and Verilator, behind packed vectors that hold the table's ports in their order.
class Copy {
public:
    virtual ~Copy() = default;

    /// Its top has `hilt_in`, with the clock among the inputs, and `hilt_out`. A probe becomes a `$print` cell.
    [[nodiscard]] virtual SourceSet for_synthesis(const DecisionTable& table) const = 0;
    /// Its top has the pins that the harness drives, with the clock apart from `hilt_in`.
    [[nodiscard]] virtual SourceSet for_simulation(const DecisionTable& table, const Clocking& clocking) const = 0;

    /// Whether the language starts some variable at a value that the user did not write. No flip-flop does that.
    [[nodiscard]] virtual bool implies_first_values() const = 0;
    /// For a wire or a memory, by its name in synthesis: whether its first value is written, or only implied.
    [[nodiscard]] virtual std::optional<bool> has_written_first_value(const std::string& name) const = 0;
};

enum class Variant : std::uint8_t { plain, instrumented };

struct Sources {
    std::shared_ptr<const Copy> plain;
    std::shared_ptr<const Copy> instrumented;  ///< The same, with probes.
    std::shared_ptr<const Boundary> boundary;  ///< What an exported testbench must put around the user's own files.

    [[nodiscard]] const Copy& operator[](Variant variant) const {
        return variant == Variant::plain ? *plain : *instrumented;
    }
};

struct ProbedDesign {
    DecisionTable table;
    Sources sources;
};

}  // namespace hilt
