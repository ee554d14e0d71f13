#pragma once

// The language starts a variable of a two-state type at 0, and Yosys takes that for an initial value. A flip-flop knows
// nothing of types, so only a value that the user wrote counts.

#include <map>
#include <optional>
#include <string>

namespace hilt {

class Elaboration;
struct Edits;

struct FirstValues {
    /// By path: true for a variable with a written initialiser, and false for a static two-state one without. Empty if
    /// there is none of the latter.
    std::map<std::string, bool> are_written;
    bool of_registers = false;  ///< A module writes one of the latter.
};

/// A variable that an `initial` block may set only in part gets four states, where the edits can do that.
FirstValues first_values_in(const Elaboration& design, Edits& edits);

/// The entry for a wire or a memory, by the name that Yosys gives it.
std::optional<bool> find_first_value(const FirstValues& first_values, const std::string& name);

}  // namespace hilt
