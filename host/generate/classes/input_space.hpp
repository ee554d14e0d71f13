#pragma once

// The input vectors that classes divide, and the propositions that divide them.

#include <optional>
#include <string>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

struct Proposition {
    std::string name;
    std::string text;
    std::optional<std::size_t> parent;  ///< An earlier proposition. This one applies only where that is true.
    Lit holds;                          ///< In the netlist.
};

/// A letter for each proposition: `T`, `F`, or `-` where it does not apply.
using Truth = std::string;

class InputSpace {
public:
    /// Takes the design's propositions, or else its own conditions that depend on inputs alone. Throws an input error
    /// if there are none, or if one is unfit. The design must outlive it.
    explicit InputSpace(const Design& design);

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] const std::vector<Proposition>& propositions() const { return propositions_; }
    /// The input bits that some proposition reads.
    [[nodiscard]] const Bits& read() const { return read_; }
    /// Literals of the netlist that hold every reset released, unless a proposition reads it, and let no clock rest.
    [[nodiscard]] const Word& released() const { return released_; }
    /// Those, and the assumptions. With the registers free, they say which vectors some step could take.
    [[nodiscard]] Word allowed() const;

    /// Literals of the netlist that are all true for the vectors with these truth values.
    [[nodiscard]] Word literals(const Truth& truth) const;
    /// Nothing for a vector that asserts a reset which classes hold released, or in which a clock rests.
    [[nodiscard]] std::optional<Truth> truth_of(const Bits& inputs);

private:
    [[nodiscard]] Word roots() const;

    const Design& design_;
    std::vector<Proposition> propositions_;
    Bits read_;
    Word released_;
    Simulator simulator_;
};

}  // namespace hilt
