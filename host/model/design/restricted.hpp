#pragma once

// The hardware under some premises, as part of a graph.

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "host/engine/graph/split_copier.hpp"
#include "host/engine/graph/words.hpp"
#include "host/model/design/design.hpp"
#include "host/model/design/opening.hpp"

namespace hilt {

struct Restriction {
    Premises premises;
    /// As in a generated test: nothing happens within a step that its inputs do not say, and no clock rests in the
    /// opening.
    bool only_steps = false;
    bool never_rests = false;  ///< Nor does one rest afterwards.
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

    Word after;           ///< For each round of the opening: it is past.
    Lit opened = always;  ///< They all are.
    Lit in_opening;       ///< They are not, and a reset is held.
    Word rules;           ///< For each assumption among the premises: this step keeps to it.
    /// By register of the hardware, for those that are traced: it rests on a first value that a premise excuses.
    std::map<std::size_t, Lit> undefined;

private:
    void bind_free_inputs(const Restriction& restriction, const std::vector<bool>& needed);
    void bind_inputs(bool rests_in_opening, bool rests_later);
    void trace(const Tracing& tracing, const std::vector<bool>& needed);

    const Design& design_;
    const Netlist& hardware_;
    Aig& aig_;
    std::set<std::size_t> held_;  ///< The offsets of the resets.
    SplitCopier copy_;
    Word leaves_;
    std::unordered_map<std::uint32_t, Lit> defined_;  ///< By node of the graph.
};

}  // namespace hilt
