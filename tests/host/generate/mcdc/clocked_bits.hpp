#pragma once

// Random designs of a few bits on two clocks, and all that they can do, found by trying every edge in every state.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hil/core/interface.hpp"

namespace hilt::testing {

struct ClockedBits {
    /// A register, or after the last of them the input `d`.
    struct Operand {
        std::size_t index = 0;
        bool is_negated = false;
    };
    struct Bit {
        std::size_t clock = 0;
        bool is_falling = false;
        std::optional<bool> initial;
        std::optional<bool> reset;  ///< The value that it takes at an edge while `rst` is high.
        char operation = '&';
        Operand left;
        Operand right;
    };

    explicit ClockedBits(std::uint64_t seed);

    /// Watch `i` is the `if` on line `i + 2`.
    [[nodiscard]] std::string source() const;

    std::vector<Bit> bits;
    std::vector<std::vector<Operand>> watches;  ///< Each asks whether some registers are all true.
};

/// Which runs to try, and which of their steps.
struct Runs {
    enum class Start : std::uint8_t { any, unknown, zero } start = Start::any;
    bool holds_reset = true;
    bool keeps_ratio = true;
    bool is_generated = false;  ///< The clocks start as in a test, and all tick in the opening.
    bool skips_opening = false;
};

/// The watches that are known to be true in some step.
std::set<std::size_t> true_watches(const ClockedBits& design, const Interface& interface, const Runs& runs);

}  // namespace hilt::testing
