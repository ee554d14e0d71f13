#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace hilt::automata {

/// The most groups, alternatives and symbols in an expression, both as it is written and with its counts expanded.
constexpr std::size_t max_parts = 500'000;

/// A parsed regular expression.
struct Regex {
    enum class Kind : std::uint8_t { symbols, sequence, choice, repeat };

    Kind kind = Kind::sequence;
    std::vector<Regex> parts;
    std::set<char32_t> symbols;
    bool negated = false;  ///< It stands for the rest of the alphabet.
    std::size_t least = 0;
    std::optional<std::size_t> most;
};

/// Parses the common subset of ECMAScript. `alphabet` has the user's symbols, and gets those that the text names.
/// Throws an input error with a column.
Regex parse_regex(std::string_view text, std::set<char32_t>& alphabet);

}  // namespace hilt::automata
