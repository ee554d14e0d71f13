#pragma once

// What the readers and the parser of words agree on about symbols.

#include <string>
#include <string_view>
#include <vector>

namespace hilt::automata {

/// The characters of UTF-8 text.
std::vector<std::string> characters_of(std::string_view text);
/// The code point of one character, and the reverse.
char32_t code_point(std::string_view character);
std::string character_for(char32_t code);

/// Whether the text is a typed epsilon or lambda.
bool is_empty_mark(std::string_view text);

/// The parts between separators that are outside brackets.
std::vector<std::string> split_outside_brackets(std::string_view text, char separator);

/// Sorts symbols, whole numbers first and by value, and drops the duplicates.
void sort_symbols(std::vector<std::string>& symbols);

}  // namespace hilt::automata
