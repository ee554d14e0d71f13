#pragma once

// The questions that hilt puts to ABC. Each runs it once, and throws a tool error if it fails.

#include <optional>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/copier.hpp"
#include "host/engine/sat.hpp"
#include "host/engine/sequence.hpp"

namespace hilt {

/// The same circuit, in which signals that induction over `depth` steps proves equal or constant are merged. Inputs
/// and outputs keep their order. Nothing if the deadline came first.
std::optional<Circuit> sweep_by_induction(const Circuit& circuit, int depth, const Deadline& deadline);

struct PdrLimits {
    int frames = 0;
    int conflicts = 0;  ///< In one SAT call.
};

struct Reachability {
    Answer answer = Answer::unknown;
    Sequence witness;      ///< For `yes`: values of all inputs, up to the step in which the output is true.
    bool expired = false;  ///< The deadline ended it, and not a limit.
};

/// Can the circuit's one output ever be true?
Reachability reach_by_pdr(const Circuit& circuit, PdrLimits limits, const Deadline& deadline);

/// At least one of its literals is true.
using Clause = std::vector<Lit>;

struct Invariant {
    Answer answer = Answer::unknown;  ///< Whether the output can be true.
    std::vector<Clause> clauses;      ///< For `no`: over the latches. They are inductive, and rule the output out.
};

/// The same question, for whoever needs the reason of a `no`. The output must depend on every latch, and on some.
Invariant invariant_by_pdr(const Circuit& circuit, PdrLimits limits, const Deadline& deadline);

/// Can any output of a miter ever be true?
Answer miter_differs(const Circuit& miter, const Deadline& deadline);

}  // namespace hilt
