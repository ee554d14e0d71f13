#pragma once

#include <span>
#include <string>

#include "hil/core/target.hpp"

namespace hilt {

/// What a simulator offers beside Target: a test that is too long for memory, one step at a time.
class Stepper {
public:
    struct Result {
        Bits outputs;
        std::span<const Evaluation> evaluations;  ///< As for an Observer, if it can measure. Valid until the next step.
    };

    Stepper() = default;
    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;
    virtual ~Stepper() = default;

    /// Steps come in order, and step 0 starts from power-up. Throws Error if the simulator fails.
    virtual Result step(const std::string& test, std::uint64_t step, const Bits& inputs) = 0;
};

}  // namespace hilt
