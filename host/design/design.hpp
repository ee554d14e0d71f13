#pragma once

#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "host/design/copy.hpp"
#include "host/design/netlist.hpp"
#include "host/design/options.hpp"

namespace hilt {

/// A user's design, in every form that generators and targets need.
struct Design {
    Copies copies;
    Interface interface;
    Netlist netlist;  ///< Of the instrumented copy.
    PowerUp power_up = PowerUp::zero;
    std::vector<std::string> registers_without_reset;
};

/// Throws an input error, with its place, for sources that hilt cannot test.
Design load_design(const DesignOptions& options);

/// Whether ABC proved, before the deadline, that the probes change nothing. Throws a tool error if it refuted that.
bool prove_instrumentation(const Design& design, const Deadline& deadline);

}  // namespace hilt
