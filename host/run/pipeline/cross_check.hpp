#pragma once

// A target has two states, and the netlist three. So the netlist says which of a target's bits are known, and is a
// second opinion on all the others. Each function throws a tool error if the two disagree.

#include <span>
#include <vector>

#include "host/run/prediction/predictor.hpp"

namespace hilt {

/// A block's outputs must have the predicted value in every known bit.
void check_outputs(const Design& design, const Block& block, const Prediction& predicted,
                   std::span<const std::uint64_t> actual);

/// How much of a measured evaluation holds whatever the unknown bits are.
enum class Known : std::uint8_t { nothing, outcome, everything };

/// A step of a test.
struct Moment {
    const Rows& rows;
    std::size_t test = 0;
    std::uint64_t step = 0;
};

/// The target must have measured exactly what the probes of a point see in the netlist, and each outcome must be the
/// one that its tree gives. Sets `known` for each evaluation.
void check_point(const Point& point, std::span<const Reading> readings, std::span<const Evaluation> measured,
                 const Moment& moment, std::vector<Known>& known);

/// The predicates must have the predicted values, where those are known.
void check_predicates(const Design& design, const Masked& predicted, const Bits& measured, const Moment& moment);

}  // namespace hilt
