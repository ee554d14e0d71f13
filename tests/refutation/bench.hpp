#pragma once

// Icarus runs a design from random power-up values, with inputs, reset and clocks changing at arbitrary times. Nothing
// of hilt's takes part.

#include <cstdint>
#include <string>
#include <vector>

#include "hil/core/interface.hpp"
#include "tests/refutation/random_circuit.hpp"

namespace hilt::testing {

/// What some runs keep to. Others do not.
struct Surroundings {
    bool reset_level = true;
    std::size_t reset_rounds = 1;
    std::vector<Clock> clocks;        ///< What a round of the opening waits for, and the periods of a ratio.
    std::string assumption = "1'b1";  ///< `!rst` holds only once the opening is over.
};

/// A settled evaluation, and the run that showed it.
struct Shown {
    std::size_t formula = 0;
    unsigned values = 0;
    bool from_zero = false;
    bool with_reset = false;
    bool with_assumption = false;
    bool with_ratio = false;
    bool in_opening = false;
};

std::vector<Shown> run_freely(const RandomCircuit& circuit, const Surroundings& surroundings, std::uint64_t seed);

}  // namespace hilt::testing
