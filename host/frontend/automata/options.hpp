#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace hilt::automata {

/// What a JFLAP label of several characters, such as `a,b`, stands for.
enum class Labels : std::uint8_t { ask, list, sequence, name };

struct ReadOptions {
    std::optional<std::string> regex;  ///< In place of a file.
    std::string alphabet;              ///< Further symbols, or those that `.` and `[^a]` range over.
    Labels labels = Labels::ask;
    std::string initial;  ///< The initial state, for a file that names none.
};

}  // namespace hilt::automata
