#pragma once

#include <cstddef>
#include <cstdint>

#include "hil/core/deadline.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

/// Whether that input of the graph of a netlist of steps is the outcome of a race.
bool is_race_outcome(const Netlist& netlist, std::size_t input);

/// Do two netlists give the same outputs in every step of every test? Their unknown bits cannot be matched one by one,
/// so all of them take one value, which is free in each step. Races invert nothing here, since where they are
/// suspected also depends on registers that only probes read.
Answer are_equivalent(const Netlist& first, const Netlist& second, const Deadline& deadline);

}  // namespace hilt
