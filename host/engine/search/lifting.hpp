#pragma once

// Lifting turns one run into a pattern: the input bits that must stay for some signals to keep their values, whatever
// all the other bits are. Three passes, the cheapest first. A justification gives bits that are enough. Flipping them
// in simulation shows most of those to be needed. SAT on the unrolled run settles the rest, from the last step
// backwards.

#include <cstdint>
#include <span>

#include "hil/core/deadline.hpp"
#include "hil/core/test.hpp"
#include "host/engine/graph/copier.hpp"

namespace hilt {

/// A run from power-up, and what must stay as it is. Each trace has all of its steps.
struct Demands {
    Trace inputs;   ///< The graph's first inputs. No watched signal may depend on the others.
    Trace pinned;   ///< Input bits that stay in any case.
    Trace watched;  ///< A bit for each watched signal: it must keep the value that it has in this step.
};

struct Lifted {
    Trace used;           ///< The input bits that must stay, the pinned ones too.
    bool minimal = true;  ///< No further bit can be freed. False if the work ran out before that was shown.
};

class Lifter {
public:
    Lifter(const Aig& aig, std::span<const Lit> watched) : circuit_(cone_of(aig, watched)) {}

    /// The values of the watched signals in each step of a run.
    [[nodiscard]] Trace values(const Trace& inputs) const;
    /// Where there is a choice, early bits stay and late ones are freed. Beyond one pass over the run, it does about
    /// `budget` work at most, in the units of Simulator::cost().
    [[nodiscard]] Lifted lift(const Demands& demands, std::uint64_t budget, const Deadline& deadline = {}) const;

private:
    Circuit circuit_;
};

}  // namespace hilt
