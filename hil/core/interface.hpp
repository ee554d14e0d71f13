#pragma once

#include <cstddef>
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

struct Clock {
    std::string name;
    bool rising = true;  ///< Which edge is the active one.
};

struct Reset {
    std::string name;
    std::size_t offset = 0;  ///< Its bit in the packed inputs.
    bool active_high = true;
    bool asynchronous = false;
    bool is_stated = false;  ///< The user named it, so a test that does not open with it earns no coverage.
};

/// What a design looks like from outside. Resets are among the inputs; clocks are not.
struct Interface {
    std::string top;
    std::vector<Port> inputs;  ///< In declaration order, packed from bit 0 without gaps.
    std::vector<Port> outputs;
    std::vector<Clock> clocks;
    std::vector<Reset> resets;
    std::size_t reset_steps = 1;

    [[nodiscard]] std::size_t input_width() const { return total_width(inputs); }
    [[nodiscard]] std::size_t output_width() const { return total_width(outputs); }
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
