#pragma once

// The hardware under some premises, as part of a graph.

#include <set>
#include <unordered_map>
#include <vector>

#include "host/engine/graph/split_copier.hpp"
#include "host/engine/graph/words.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

struct Restriction {
    Premises premises;
    bool only_steps = false;  ///< Nothing happens between edges that a test's step has not.
};

class Restricted {
public:
    /// Copies the logic of `roots`, which are literals of the design's hardware, and of the assumptions. The graph must
    /// have the design's inputs already. Its new latches come before its new gates.
    Restricted(const Design& design, const Restriction& restriction, Aig& aig, Word roots);

    /// The copy of a root, or of its negation.
    Lit operator()(Lit root) { return copy_(root); }
    /// True unless the step is of the opening, and the root rests on a register that reset has yet to define.
    Lit is_defined(Lit root);
    /// The copy of an input or latch, or `unset` if no root needs it.
    [[nodiscard]] Lit image(Lit leaf) const { return leaves_[leaf.node()]; }

    Word after;           ///< For each edge of the opening: it is past.
    Lit opened = always;  ///< They all are.
    Lit in_opening;       ///< They are not, and a reset is held.
    Word rules;           ///< For each assumption among the premises: this step keeps to it.

private:
    void bind_free_inputs(const Restriction& restriction, const std::vector<bool>& needed);

    const Design& design_;
    const Netlist& hardware_;
    Aig& aig_;
    std::set<std::size_t> held_;  ///< The offsets of the resets.
    SplitCopier copy_;
    Word leaves_;
    std::unordered_map<std::uint32_t, Lit> defined_;  ///< By node of the graph.
};

}  // namespace hilt
