#pragma once

// The characters of UTF-8 text. A byte that belongs to no character counts as one of its own.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hilt {

/// The first `count` characters, or all if there are fewer.
std::string_view first_characters(std::string_view text, std::size_t count = 1);

/// The characters, and how many there are.
std::vector<std::string> characters_of(std::string_view text);
std::size_t character_count(std::string_view text);

/// The code point of the first character, or the value of a stray byte. And the reverse.
char32_t code_point(std::string_view text);
std::string character_for(char32_t code);

}  // namespace hilt
