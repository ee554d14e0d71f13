#pragma once

#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "host/model/design/decision_table.hpp"
#include "host/model/design/netlist.hpp"
#include "host/model/design/options.hpp"
#include "host/model/design/premises.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// A predicate that every step of a test must make true.
struct Assumption {
    std::size_t predicate = 0;
    bool in_opening = true;  ///< False if no opening could make it true, as for `!rst`. It then holds from there on.
};

/// A user's design, in every form that generators and targets need.
struct Design {
    DecisionTable table;
    Sources sources;
    Interface interface;
    Netlist netlist;  ///< Of the instrumented copy. One of its steps is a step of a test.
    /// The same with every settled behaviour, from any power-up: what proofs are about. Its predicates are sampled as a
    /// test samples them, but an assumption must hold between edges too.
    Netlist hardware;
    std::vector<Lit> hardware_nodes;  ///< By node of `netlist`: its like in `hardware`, if inputs alone decide it.
    std::vector<Premise> premises;
    PowerUp power_up = PowerUp::unknown;
    std::vector<std::string> zero_patterns;  ///< As in DesignOptions.
    std::vector<std::string> registers_without_reset;
    std::vector<Predicate> predicates;
    std::vector<Assumption> assumptions;
    std::optional<std::uint64_t> depth;  ///< As in DesignOptions.
    bool has_first_rules = false;        ///< As in DesignOptions.
    bool aims_at_opening = true;         ///< Not for a diagram, whose own traces begin after it.
    bool may_end_every_test = false;     ///< The assumptions may, at a depth that is too great to tell.

    /// The files that Yosys reads.
    [[nodiscard]] SourceSet for_synthesis(Variant variant) const { return sources[variant].for_synthesis(table); }
    /// The files that a simulator reads. The vectors are laid out as `interface` says.
    [[nodiscard]] SourceSet for_simulation(Variant variant) const;
    /// A literal of `netlist` that the inputs alone decide, as one of `hardware`.
    [[nodiscard]] Lit in_hardware(Lit lit) const { return hardware_nodes.at(lit.node()) ^ lit.negated(); }
    [[nodiscard]] const std::string& text_of(const Assumption& assumption) const {
        return predicates[assumption.predicate].text;
    }
    [[nodiscard]] bool binds(const Assumption& assumption, std::uint64_t step) const {
        return assumption.in_opening || step >= interface.opening_steps();
    }
};

}  // namespace hilt
