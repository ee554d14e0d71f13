#pragma once

#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "host/design/copy.hpp"
#include "host/design/netlist.hpp"
#include "host/design/options.hpp"

namespace hilt {

/// A predicate that every step of a test must make true.
struct Assumption {
    std::size_t predicate = 0;
    bool in_opening = true;  ///< False if no opening could make it true, as for `!rst`. It then holds from there on.
};

/// A user's design, in every form that generators and targets need.
struct Design {
    Copies copies;
    Interface interface;
    Netlist netlist;  ///< Of the instrumented copy.
    PowerUp power_up = PowerUp::zero;
    std::vector<std::string> registers_without_reset;
    std::vector<Predicate> predicates;
    std::vector<Assumption> assumptions;
    std::optional<std::uint64_t> depth;  ///< As in DesignOptions.

    [[nodiscard]] const std::string& text_of(const Assumption& assumption) const {
        return predicates[assumption.predicate].text;
    }
    [[nodiscard]] bool binds(const Assumption& assumption, std::uint64_t step) const {
        return assumption.in_opening || step >= interface.opening_steps();
    }
};

/// Throws an input error, with its place, for sources that hilt cannot test.
Design load_design(const DesignOptions& options);

/// Whether ABC proved, before the deadline, that the probes change nothing. Throws a tool error if it refuted that.
bool prove_instrumentation(const Design& design, const Deadline& deadline);

}  // namespace hilt
