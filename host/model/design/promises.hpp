#pragma once

// With `unique`, `priority`, `full_case` or `parallel_case`, the source promises that no two arms match at once, or
// that one always does. Where that is false, synthesis may build anything. So the hardware's netlist has free inputs by
// which such a statement deviates from what a simulator does, and one premise ties them to 0, as that of a ratio does.

#include <cstddef>
#include <string_view>

namespace hilt {

inline constexpr std::string_view promise_premise = "case promises kept";
/// Premise::index of that premise, and FreeInput::of of its inputs. The clocks' ratio has 0, and inputs with none.
inline constexpr std::size_t of_promises = 1;

/// The attribute of a statement whose promise the source alone does not keep. With this value, only a selector that no
/// label matches can break it.
inline constexpr std::string_view promise_attribute = "hilt__promise";
inline constexpr std::string_view only_unmatched = "\"unmatched\"";

}  // namespace hilt
