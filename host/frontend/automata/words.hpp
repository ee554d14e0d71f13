#pragma once

// Words as people type them.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "host/frontend/automata/load.hpp"

namespace hilt::automata {

/// Symbols of one character may run together. Others are separated by spaces or commas, and any may be in double
/// quotes. No text, `""` and `ε` are the empty word. `place` is that of the first character, for errors.
Word parse_word(std::span<const std::string> alphabet, std::string_view text, const Place& place);
/// The same, where a table's symbols are bit strings, and stand for their values.
Word parse_word(const Loaded& loaded, std::string_view text, const Place& place);

/// What `parse_word` reads as this word. The empty word is `""`.
std::string word_text(std::span<const std::string> alphabet, const Word& word);
std::string word_text(const Loaded& loaded, const Word& word);

/// The symbols of `--alphabet`: a list separated by spaces or commas, or else characters, with ranges such as `a-z`.
std::vector<std::string> parse_alphabet(std::string_view text);

}  // namespace hilt::automata
