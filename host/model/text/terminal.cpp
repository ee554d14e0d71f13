#include "host/model/text/terminal.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

namespace hilt {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool is_continuation(char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) == 0x80;
}

/// The length in bytes of the first character, or 0 if it must not reach a terminal.
std::size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return 0;
    std::uint32_t code = lead & (0x7fU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if (!is_continuation(c)) return 0;
        code = (code << 6U) | (static_cast<unsigned char>(c) & 0x3fU);
    }
    const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0xa0 || reorders_text ? 0 : length;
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
        if (text.starts_with("\r\n") || text == "\r") text.remove_prefix(1);
        if (text.empty()) break;
        const std::size_t length = text.front() == '\n' || text.front() == '\t' ? 1 : printable_length(text);
        result += length == 0 ? "?" : text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string printable(std::string_view text) {
    std::string line = printable_lines(text);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return line;
}

std::size_t character_count(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string clipped(std::string_view text, std::size_t width) {
    if (character_count(text) <= width) return std::string(text);
    std::size_t end = 0;
    for (std::size_t kept = 0; kept + 3 < width; ++kept) {
        ++end;
        while (is_continuation(text[end])) ++end;
    }
    return fmt::format("{}...", text.substr(0, end));
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

}  // namespace hilt
