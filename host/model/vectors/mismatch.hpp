#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"

namespace hilt {

/// The inputs that mattered for a wrong output, ready to be shown.
struct MarkedInputs {
    std::vector<std::string> lines;  ///< For the summary.
    std::string json;                ///< For report.json. Empty if nothing was marked.
};

/// An output port that did not have its expected value in one step.
struct Mismatch {
    std::string test;
    std::uint64_t step = 0;
    std::string port;
    Masked expected;
    Bits actual;
    std::string source;   ///< Who expected it: "model", "vectors", "recording" or, for a board, "simulation".
    std::string rule;     ///< The rule that gave the expectation, if the model has rules.
    MarkedInputs inputs;  ///< Only for the first mismatch of a test.
    Bits unknown;  ///< The bits of `actual` that the design leaves unknown. Empty if it knows all that are expected.
    std::string cause;  ///< Of those, as a clause.
    std::string cure;   ///< What the user can do about them.

    /// What the design gave, with those bits left out of `care`.
    [[nodiscard]] Masked seen() const {
        return unknown.width() == 0 ? Masked::exactly(actual) : Masked{actual & ~unknown, ~unknown};
    }
};

}  // namespace hilt
