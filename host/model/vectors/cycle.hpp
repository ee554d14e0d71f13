#pragma once

// Classes, relations, conformance and the library count in cycles, where a toggled clock takes two steps for one.

#include <cstddef>
#include <cstdint>

#include "hil/core/bits.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// The bits of the packed inputs that say which clocks do not tick.
Bits rest_bits(const Interface& interface);

/// The steps in which each clock without a period has a whole cycle, unless it rests. Related clocks take one entry of
/// their table. Outputs count in the first step.
class Cycle {
public:
    explicit Cycle(const Interface& interface);

    /// 2 if such a clock is toggled, and else 1.
    [[nodiscard]] std::size_t steps() const { return steps_; }
    /// The second step, from the first: the toggled clocks that ticked return, and nothing else changes.
    [[nodiscard]] Bits second(const Bits& first) const { return first | resting_; }

private:
    std::size_t steps_ = 1;
    Bits resting_;
};

/// For how many steps without a rest inputs must stand, wherever those begin, to meet each edge of every clock.
std::uint64_t steps_to_meet_every_edge(const Interface& interface);

/// The steps of the test's first rounds, which make its opening if it holds the resets through them.
std::uint64_t steps_before_opening_ends(const Test& test, const Interface& interface);

}  // namespace hilt
