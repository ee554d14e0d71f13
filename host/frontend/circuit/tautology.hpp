#pragma once

// An assertion says something of a circuit only if another circuit would have made it false. A diagram does not say
// where the circuit ends and the assertion begins, so that is taken from what the user has named.

#include <span>
#include <utility>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/frontend/circuit/circuit.hpp"

namespace hilt::circuit {

/// That a boolean net has this value.
using Claim = std::pair<NetId, bool>;

/// Takes inputs, latches, library blocks, decisions and named gates for the circuit, and lets them have any value.
class Tautologies {
public:
    /// The circuit must outlive it.
    explicit Tautologies(const Circuit& circuit);

    /// Whether some such values are found to make one of the claims false. A claim's own gate is never the circuit's.
    bool can_fail(std::span<const Claim> claims);

private:
    void build_operands(NetId id);
    Word any_value(Type type);
    Word gate_value(const Net& net);
    Lit truth_value(const Net& net);

    const Circuit& circuit_;
    std::vector<bool> is_free_;  ///< By net.
    std::vector<Word> values_;   ///< The same. Empty until it is needed.
    Aig aig_;
    Sat sat_;
};

}  // namespace hilt::circuit
