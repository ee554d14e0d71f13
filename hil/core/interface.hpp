#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"

namespace hilt {

/// A port of the top module, and its place in the packed vector of all inputs or of all outputs.
struct Port {
    std::string name;  ///< As declared. An escaped identifier may hold any printable character.
    std::size_t width = 1;
    std::size_t offset = 0;
    bool is_signed = false;
};

/// A root clock: a one-bit input of the top module that ticks, or does not, after each step is sampled.
struct Clock {
    std::string name;
    bool rising = true;  ///< Which edge is the active one. For a toggled clock, the one that begins a cycle.
    /// A tick is one edge, and the level is state. Otherwise it is a whole pulse.
    bool is_toggled = false;
    /// The bit of the packed inputs that is 1 in a step where it does not tick. With none, it ticks in every step.
    /// All clocks that have a period share one.
    std::optional<std::size_t> rest;
    std::uint64_t period = 0;  ///< As declared, in any unit. 0 for a clock that is related to no other.
    std::uint64_t phase = 0;   ///< The time of its first active or rising edge, in that unit.
    /// The probes of its gates' own decisions, which are sampled again after its active edge.
    std::vector<std::uint64_t> gate_keys;

    friend bool operator==(const Clock&, const Clock&) = default;
};

struct Reset {
    std::string name;
    std::size_t offset = 0;  ///< Its bit in the packed inputs.
    bool active_high = true;
    bool asynchronous = false;
    bool is_stated = false;  ///< The user named it, so a test that does not open with it earns no coverage.
};

/// What a design looks like from outside. Resets are among the inputs; clocks are not. The packed inputs hold the
/// ports, then the clocks' rest bits, and then the port that selects a fault, if there is one.
struct Interface {
    std::string top;
    std::vector<Port> inputs;  ///< In declaration order, packed from bit 0.
    std::vector<Port> outputs;
    std::vector<Clock> clocks;
    std::vector<Reset> resets;
    std::size_t reset_steps = 1;
    bool has_derived_clocks = false;  ///< Some register is clocked by logic, and not straight by a root.

    [[nodiscard]] std::size_t input_width() const {
        std::size_t width = total_width(inputs);
        for (const Clock& clock : clocks) width = std::max(width, clock.rest ? *clock.rest + 1 : 0);
        return width;
    }
    [[nodiscard]] std::size_t output_width() const { return total_width(outputs); }
    /// Whether it has no clock, or a lone pulsed one. An ordinary step is then a whole cycle.
    [[nodiscard]] bool has_plain_clock() const {
        return clocks.empty() || (clocks.size() == 1 && !clocks.front().is_toggled);
    }
    /// The offsets of the rest bits, each once, in rising order.
    [[nodiscard]] std::vector<std::size_t> rests() const {
        std::vector<std::size_t> offsets;
        for (const Clock& clock : clocks) {
            if (clock.rest && (offsets.empty() || *clock.rest > offsets.back())) offsets.push_back(*clock.rest);
        }
        return offsets;
    }
    /// How many steps a test opens with its resets asserted.
    [[nodiscard]] std::size_t opening_steps() const { return resets.empty() ? 0 : reset_steps; }
    /// Whether the user named the resets. They are either all named or all inferred.
    [[nodiscard]] bool has_stated_resets() const { return !resets.empty() && resets.front().is_stated; }
    /// `vector` with every reset asserted, or with every reset released.
    [[nodiscard]] Bits with_reset(Bits vector, bool asserted) const {
        for (const Reset& reset : resets) vector.set(reset.offset, reset.active_high == asserted);
        return vector;
    }

private:
    static std::size_t total_width(const std::vector<Port>& ports) {
        return ports.empty() ? 0 : ports.back().offset + ports.back().width;
    }
};

}  // namespace hilt
