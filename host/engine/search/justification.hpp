#pragma once

// A gate that is 1 needs both operands, and one that is 0 needs just one. Following that back through a recorded run
// ends at input bits that are enough for a value, in time linear in the run.

#include <cstdint>
#include <vector>

#include "host/engine/search/lifting.hpp"

namespace hilt {

class Justification {
public:
    /// Records the first `steps` steps, in two bits for each node and step. The arguments must outlive it.
    Justification(const Circuit& circuit, const Demands& demands, std::uint64_t steps);

    [[nodiscard]] bool value(std::uint64_t step, Lit lit) const {
        return bit(values_, step, lit.node()) != lit.negated();
    }
    /// Input bits that imply every demand, with the pinned ones.
    [[nodiscard]] Trace inputs() const;

private:
    static bool bit(const Trace& trace, std::uint64_t step, std::size_t index) {
        return ((trace.words(step)[index / 64] >> (index % 64)) & 1U) != 0;
    }

    const Circuit& circuit_;
    const Demands& demands_;
    Trace values_;
    Trace by_right_;  ///< For a gate that is 0: its right operand is the better reason.
};

}  // namespace hilt
