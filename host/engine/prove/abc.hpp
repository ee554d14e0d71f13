#pragma once

// The questions that hilt puts to ABC. Each runs it once, and throws a tool error if it fails.

#include <optional>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// The same circuit, in which signals that induction over `depth` steps proves equal or constant are merged. Inputs
/// and outputs keep their order. Nothing if the deadline came first.
std::optional<Circuit> sweep_by_induction(const Circuit& circuit, int depth, const Deadline& deadline);

/// The same circuit in fewer gates, with the same inputs, latches and outputs. As it is, if the deadline comes first.
Circuit simplified(Circuit circuit, const Deadline& deadline);

struct PdrLimits {
    int frames = 0;
    int conflicts = 0;  ///< In one SAT call.
    Deadline::Seconds time{3600};
};

/// At least one of its literals is true.
using Clause = std::vector<Lit>;

struct Reachability {
    Answer answer = Answer::unknown;
    Sequence witness;  ///< For `yes`: values of all inputs, up to the step in which the output is true.
    /// Over the latches, and true as far as PDR looked. For `no` they are inductive, and rule the output out.
    std::vector<Clause> clauses;
    bool expired = false;  ///< Time ended it, and not another limit.
};

/// Can the circuit's one output ever be true? It must depend on every latch, and on some.
Reachability reach_by_pdr(const Circuit& circuit, PdrLimits limits, const Deadline& deadline);

/// Can any output of a miter ever be true?
Answer miter_differs(const Circuit& miter, const Deadline& deadline);

}  // namespace hilt
