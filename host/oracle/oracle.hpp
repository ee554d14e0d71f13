#pragma once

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
};

}  // namespace hilt
