#pragma once

// Small random designs with all that a step finds hard: latches, asynchronous controls, registers without reset, logic
// that reads a clock, two clocks, both edges, and clocks that are divided, gated or multiplexed.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hilt::testing {

/// One to three signals, joined from left to right. It has a line of the design to itself.
struct Formula {
    std::vector<std::string> signals;
    std::vector<bool> negated;
    std::string operators;  ///< `&`, `|` or `^`.
    std::size_t line = 0;
    std::string event;             ///< When it is evaluated. Empty for whenever the logic has settled.
    std::string guard = "1'b1";    ///< What must be true then.
    bool reads_undefined = false;  ///< It, or its guard, depends on a bit that has no initial value.

    [[nodiscard]] std::string text() const;
    /// Bit `i` of `values` is signal `i`.
    [[nodiscard]] bool outcome(unsigned values) const;
};

struct RandomCircuit {
    struct Bit {
        std::string name;
        std::optional<bool> initial;
    };
    std::vector<Bit> bits;
    std::vector<Formula> formulas;
    std::string items;  ///< From line 3 on: all but the header and the bits' declarations.

    /// Module `d`, with the inputs `clk`, `clk2`, `rst`, `a`, `b` and `c`. For a bench it has no initial values, and
    /// takes no clock edge until the bench's `watching` is high.
    [[nodiscard]] std::string module_text(bool for_bench) const;
};

RandomCircuit random_circuit(std::uint64_t seed);

}  // namespace hilt::testing
