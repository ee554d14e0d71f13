#pragma once

// Rules that every run must break at some depth would prove all that lies deeper. So a run that keeps to them for ever
// is sought, or a depth that none passes.

#include <cstdint>
#include <vector>

#include "hil/core/interface.hpp"
#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/prove/unroller.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

/// Asks of the first steps of a run whether they can keep to some rules, which are a circuit's outputs.
class RuleTrial {
public:
    /// The circuit must outlive it.
    explicit RuleTrial(const Circuit& rules)
        : rules_(rules), unroller_(rules.aig, initial_state(rules.aig)), sat_(unroller_.flat(), Deadline()) {}

    Answer can_keep(const std::vector<std::size_t>& rules, std::uint64_t steps);
    /// From now on, only runs with this in that step count.
    void require(std::uint64_t step, Lit lit) { sat_.require(unroller_.at(step, lit)); }
    /// After `yes`: the inputs of those steps.
    [[nodiscard]] Sequence run(std::uint64_t steps, const Bits& usual) const {
        return unroller_.inputs(sat_, steps, usual);
    }

private:
    const Circuit& rules_;
    Unroller unroller_;
    Sat sat_;
};

struct Outlook {
    enum class Kind : std::uint8_t { goes_on, ends, may_end };

    Kind kind = Kind::goes_on;
    std::uint64_t steps = 0;          ///< If it ends: no run has so many.
    std::vector<std::size_t> blamed;  ///< The rules that suffice for that.
};

/// The rules depend on the interface's inputs alone. A run does not count if it escapes its end by never leaving reset.
Outlook outlook_of(const Circuit& rules, const Interface& interface);

}  // namespace hilt
