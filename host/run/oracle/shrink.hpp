#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// Runs a test, and gives the first step in which it shows the failure, if any does.
using FirstFailingStep = std::function<std::optional<std::uint64_t>(const Test&)>;

/// The most work that shrinking may ask for. It is counted, not timed, so the result is the same on every machine.
struct ShrinkBudget {
    std::uint64_t calls = 3'000;
    std::uint64_t steps = 30'000'000;  ///< Summed over the tests of all calls.
};

/// A shorter and quieter test, with fewer rests of its clocks, that still fails, and ends with the failing step. If
/// `failing` opens with reset, so do the result and every candidate. A test that does not fail comes back as it is; the
/// one call that finds this out is outside the budget. Rows keep their expected values, which other inputs may make
/// stale, so `first_failing_step` should ask an oracle. Rows that differ in those values cannot merge, so a test
/// without them shrinks best.
Test shrink(Test failing, const Interface& interface, const FirstFailingStep& first_failing_step,
            ShrinkBudget budget = {});

}  // namespace hilt
