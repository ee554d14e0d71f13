#pragma once

// The language starts a variable of a two-state type at 0. Yosys makes that a register's initial value, and ties the
// bits that nothing drives to it. Hardware knows nothing of types, so both become unknown.

#include <iosfwd>

#include "host/frontend/synthesis/yosys.hpp"
#include "host/model/design/sources.hpp"

namespace hilt {

/// Copies a design in Yosys's text format, with x for those of its undriven bits that have no written first value.
void untie_undriven_bits(std::istream& from, std::ostream& to, const Copy& copy);

/// The same cells, whose registers and memories have only the initial values that are written.
Cells without_implied_zeros(Cells cells, const Copy& copy);

}  // namespace hilt
