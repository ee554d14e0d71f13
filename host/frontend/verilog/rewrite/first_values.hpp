#pragma once

// The language starts a variable of a two-state type at 0, and Yosys takes that for an initial value. A flip-flop knows
// nothing of types, so only a value that the user wrote counts.

#include <map>
#include <optional>
#include <string>

namespace hilt {

class Elaboration;
struct Edits;

/// By path: true for a variable with a written initialiser, and false for a two-state one without. Empty if there is
/// none of the latter. One that an `initial` block may set only in part gets four states, where the edits can do that.
std::map<std::string, bool> first_values_in(const Elaboration& design, Edits& edits);

/// The entry for a wire or a memory, by the name that Yosys gives it.
std::optional<bool> find_first_value(const std::map<std::string, bool>& first_values, const std::string& name);

}  // namespace hilt
