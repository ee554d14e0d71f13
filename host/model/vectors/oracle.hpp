#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "hil/core/test.hpp"

namespace hilt {

/// Something that knows what a design should do.
class Oracle {
public:
    Oracle() = default;
    Oracle(const Oracle&) = delete;
    Oracle& operator=(const Oracle&) = delete;
    virtual ~Oracle() = default;

    /// The expected outputs in each step of the test, from power-up, whatever was asked before. Unchecked bits are 0
    /// in the value. Throws Error if the oracle fails, and may be asked again after that. One call at a time.
    virtual MaskedTrace expect(const Test& test) = 0;

    /// What `expect` gives for each test, end to end in one trace. For many short tests it can be much faster.
    virtual MaskedTrace expect_all(std::span<const Test> tests);

    /// The name of the rule that gives the expectation in a step of the test. Empty if no rule applies there, or if
    /// the oracle has no rules. It may run the test again up to that step.
    virtual std::string rule_at(const Test& test, std::uint64_t step);
};

}  // namespace hilt
