#pragma once

// What is certain of the hardware while its resets are held from power-up.

#include <set>
#include <vector>

#include "host/model/design/design.hpp"

namespace hilt {

/// The bits among the inputs of the resets that the premises hold.
std::set<std::size_t> held_offsets(const Design& design, const Premises& premises);

/// By free input of the hardware: it is the first value of a register that those resets go on to define, and that no
/// premise makes 0.
std::vector<bool> excused_values(const Design& design, const Premises& premises);

/// By register of the hardware: for how many of the opening's edges it surely rests on such a value. Without a reset
/// among the premises, nothing is excused, and all are 0. In the first step the inputs for power-up stand for the
/// registers. All are 0 too unless the clock is plain, since no count then tells when a register has its edges.
std::vector<std::size_t> undefined_spans(const Design& design, const Premises& premises);

/// What stands in for the spans under any other clocking: a proof follows, step by step, whether some registers still
/// rest on such a value.
struct Tracing {
    std::vector<bool> registers;    ///< By register of the hardware: it is one of those.
    std::vector<bool> fixed_nodes;  ///< By node of the hardware: the resets decide it throughout the opening.
};
Tracing tracing_of(const Design& design, const Premises& premises);

}  // namespace hilt
