#pragma once

// Finds the clock of a design's wiring.

#include <optional>
#include <vector>

#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

/// The input bit and the edge behind a trigger, or a constant for a clock that is tied off.
struct TriggerSource {
    Lit source;
    std::optional<std::size_t> input;
};

/// One for each of the wiring's triggers.
std::vector<TriggerSource> trace_triggers(const Wiring& wiring);

/// The input that clocks the design, if any does. `given` is the user's choice, or empty. Throws an input error unless
/// all registers take the same edge of one input.
std::optional<Clock> find_clock(const Wiring& wiring, const DecisionTable& table, const std::string& given);

}  // namespace hilt
