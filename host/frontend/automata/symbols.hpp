#pragma once

// What the readers and the parser of words agree on about symbols.

#include <string>
#include <string_view>
#include <vector>

#include "host/model/text/utf8.hpp"

namespace hilt::automata {

/// Whether the text is a typed epsilon or lambda.
bool is_empty_mark(std::string_view text);

/// The parts between separators that are outside brackets.
std::vector<std::string> split_outside_brackets(std::string_view text, char separator);

/// Sorts symbols, whole numbers first and by value, and drops the duplicates.
void sort_symbols(std::vector<std::string>& symbols);

}  // namespace hilt::automata
