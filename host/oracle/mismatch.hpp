#pragma once

#include <cstdint>
#include <string>

#include "hil/core/bits.hpp"

namespace hilt {

/// An output port that did not have its expected value in one step.
struct Mismatch {
    std::string test;
    std::uint64_t step = 0;
    std::string port;
    Masked expected;
    Bits actual;
    std::string source;  ///< Who expected it: "model", "vectors" or, for a board, "simulation".
    std::string rule;    ///< The rule that gave the expectation, if the model has rules.
};

}  // namespace hilt
