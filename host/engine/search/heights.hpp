#pragma once

// Numbers that say how far a state has come: each register read upwards and downwards, and the difference of two that
// one goal reads, such as a queue's pointers. Random data soon sets a record that stands. A counter sets one with
// each step of its progress.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt {

class Heights {
public:
    /// For the registers that the simulator carries. It must outlive this.
    Heights(const Simulator& simulator, std::span<const Lit> goals);

    [[nodiscard]] std::size_t size() const { return measures_.size(); }
    /// The first so many are of registers that a goal reads in its own step.
    [[nodiscard]] std::size_t near() const { return near_; }

    struct Peak {
        std::uint64_t height = 0;
        Lanes lanes = 0;
    };
    /// Looks at one of the numbers in the simulator. Among the given lanes in which it has risen since the last look:
    /// its greatest value, and which have that.
    Peak look(std::size_t index, Lanes among);

private:
    struct Measure {
        Word value;
        Word less;  ///< Subtracted from it, unless empty.
        std::vector<Lanes> seen;
    };

    const Simulator& simulator_;
    std::vector<Measure> measures_;
    std::size_t near_ = 0;
};

}  // namespace hilt
