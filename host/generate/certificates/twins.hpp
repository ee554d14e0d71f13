#pragma once

// A design beside a copy of itself with one flipped evaluation, with the names that docs/reference/certificates.md
// gives its signals.

#include <set>
#include <string>

#include "host/generate/mcdc/problem.hpp"

namespace hilt::certificates {

/// Which of the registers that the flip can reach the copy has for itself. It shares all others.
enum class Reach : std::uint8_t { past_the_outputs, everywhere };

struct Twins {
    Design design;
    std::set<std::string> own_registers;
    Lit differs;  ///< An output does, or the next value of a shared register. It is the design's only output.
};

/// `faulty` takes faults in its decisions. `past_the_outputs` means those on which no output depends.
Twins twins_of(const Design& faulty, const Half& half, Reach reach);

}  // namespace hilt::certificates
