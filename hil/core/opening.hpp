#pragma once

// An opening lasts for Interface::opening_steps() rounds. A round ends with the step by which each rest bit has been 0
// since the round began. So where no clock rests, as in the openings of generated tests, a round is a step.

#include <cstdint>
#include <span>

#include "hil/core/clocking.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/rows.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// Follows one test from power-up to the end of its opening.
class OpeningCount {
public:
    /// The interface must outlive it.
    explicit OpeningCount(const Interface& interface) : interface_(&interface), rounds_(interface.opening_steps()) {}

    /// Whether the next step is past the opening, whatever the resets did.
    [[nodiscard]] bool is_over() const { return rounds_ == 0; }
    /// Whether each step of the opening so far has held all resets.
    [[nodiscard]] bool holds_resets() const { return holds_resets_; }
    /// How many steps it has had so far.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

    /// Takes `repeat` steps with these packed inputs. `unknown` is empty if all of them are known.
    void take(std::span<const std::uint64_t> inputs, std::uint64_t repeat = 1,
              std::span<const std::uint64_t> unknown = {});

private:
    const Interface* interface_;
    std::uint64_t rounds_;  ///< Those that have yet to end.
    std::uint64_t steps_ = 0;
    ClockSet waiting_ = ~ClockSet{0};  ///< Those that have only rested in this round.
    bool holds_resets_ = true;
};

/// The steps of the test's opening, or 0 unless it holds every reset through all of them.
std::uint64_t opening_length(const Test& test, const Interface& interface);
/// The same for the first part of a test.
std::uint64_t opening_length(const Rows& rows, const Rows::Part& part, const Interface& interface);

}  // namespace hilt
