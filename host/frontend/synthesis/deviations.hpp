#pragma once

// Where the promise of a statement is broken, the hardware may give any value to all that the statement decides: its
// variables, its writes to memories, and whether its arms count as run. In Yosys's text those are the bits that a
// switch assigns, and that have a value outside it too. A further switch after it can give them free values.

#include <iosfwd>
#include <string_view>

namespace hilt {

/// How the names of the wires begin that hold those values and choose them. Nothing drives them, and while they are 0,
/// the design is as it was.
inline constexpr std::string_view deviation_prefix = "hilt__deviation";

/// Copies a design in Yosys's text format, whose processes must still have the arms that earlier ones hide.
void add_deviations(std::istream& from, std::ostream& to);

}  // namespace hilt
