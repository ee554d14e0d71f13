#pragma once

// The observable criterion: whether flipping the outcome of one evaluation changes an output. Each function takes the
// design as the front end gives it with a last input that selects a fault.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/model/design/design.hpp"
#include "host/model/vectors/stored_test.hpp"

namespace hilt::check {

struct Flip {
    std::uint64_t step = 0;
    Evaluation evaluation;

    friend std::strong_ordering operator<=>(const Flip&, const Flip&) = default;
};

/// Those of the flips that surely change no output that the test checks, or not surely any.
std::vector<Flip> unobserved(const Design& faulty, const StoredTest& test, std::span<const Flip> flips);

/// The design beside a copy of itself in which one evaluation of a decision is flipped.
struct Twins {
    /// It has no probes or outputs. The input `'` asks for the flip, and the register `'` says that it is past. The
    /// names of the copy's own registers end in `'`.
    Design design;
    Probe probe;          ///< The decision, in the design itself. It is enabled in the step of the flip.
    Lit differs = never;  ///< An output does, or the next value of a register that the two share.
};

/// The copy has its own registers only of these names. Throws std::out_of_range unless flipping the decision's one
/// probe flips each of its executions alone.
Twins twins_of(const Design& faulty, PointId point, const std::set<std::string>& own_registers);

}  // namespace hilt::check
