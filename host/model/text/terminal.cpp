#include "host/model/text/terminal.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

namespace hilt {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool may_reach_terminal(std::string_view character) {
    const char32_t code = code_point(character);
    if (character.size() == 1) return (code >= ' ' && code <= '~') || code == '\n' || code == '\t';
    const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= 0xa0 && !reorders_text;
}

}  // namespace

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && variable("TERM") != "dumb";
}

bool wants_colour(std::FILE* stream) {
    return is_terminal(stream) && variable("NO_COLOR").empty();
}

std::string printable_lines(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::string_view character = first_characters(text);
        const bool ends_line = text.starts_with("\r\n") || text == "\r";
        if (!ends_line) result += may_reach_terminal(character) ? character : std::string(character.size(), '?');
        text.remove_prefix(character.size());
    }
    return result;
}

std::string printable(std::string_view text) {
    std::string line = printable_lines(text);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return line;
}

std::string clipped(std::string_view text, std::size_t width) {
    if (first_characters(text, width).size() == text.size()) return std::string(text);
    return fmt::format("{}...", first_characters(text, width - std::min<std::size_t>(width, 3)));
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

}  // namespace hilt
