#pragma once

// What the nets of a design may do while it goes from one settled view to the next. Signals that change together may do
// so in any order, so a gate whose operands move in opposite directions can pulse, wherever it ends.

#include <unordered_map>
#include <vector>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

/// It takes literals of the wiring, and gives literals of the graph that both views are in.
class Motion {
public:
    /// `touched` marks the nodes that may differ between the views, and `late` the values of latches that are bound in
    /// both. The references must outlive it.
    Motion(const Wiring& wiring, Aig& aig, Connector& from, Connector& to, std::vector<bool> touched,
           const std::vector<bool>& late)
        : before(from), after(to), wiring_(wiring), aig_(aig), touched_(std::move(touched)), late_(late) {}

    [[nodiscard]] bool touches(Lit lit) const { return touched_[lit.node()]; }
    /// It ends at another value.
    Lit changes(Lit lit) { return touches(lit) ? aig_.differ(before(lit), after(lit)) : never; }
    /// It may change more than once.
    Lit glitches(Lit lit);
    Lit moves(Lit lit) {
        const Lit change = changes(lit);
        return aig_.either(change, glitches(lit));
    }

    Connector& before;
    Connector& after;
    /// By the node of a bit's value, which must be touched: it pulses, though it ends where it began.
    std::unordered_map<std::uint32_t, Lit> runts;

private:
    /// Each gives `unset` if it has had to put a node on the stack first.
    Lit known(Lit lit);
    Lit of_node(Lit lit);
    Lit of_gate(const Aig::Node& node);
    Lit of_storage(const Storage& bit);

    Lit ends_as(Lit lit) { return touches(lit) ? after(lit) : before(lit); }
    /// It is true at some instant.
    Lit is_ever(Lit lit, Lit glitch) { return aig_.any(Word{before(lit), ends_as(lit), glitch}); }

    const Wiring& wiring_;
    Aig& aig_;
    std::vector<bool> touched_;
    const std::vector<bool>& late_;
    std::unordered_map<std::uint32_t, Lit> glitches_;
    Word stack_;
};

}  // namespace hilt
