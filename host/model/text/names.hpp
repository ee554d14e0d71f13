#pragma once

// Helpers for names and text that people type.

#include <span>
#include <string>
#include <string_view>

namespace hilt {

/// `text` without the white space around it, counting the no-break and zero-width spaces that pasting leaves.
std::string_view trimmed(std::string_view text);

/// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// The start of `text` in single quotes, on one line, for a message.
std::string excerpt(std::string_view text);

/// "did you mean 'NAME'?" if one of `names` is close to `word`, else `otherwise`.
std::string did_you_mean(std::string_view word, std::span<const std::string> names, std::string otherwise);

}  // namespace hilt
