#include "host/model/text/utf8.hpp"

#include <array>
#include <utility>

#include <utf8proc.h>

namespace hilt {
namespace {

/// The size and the code point of the first character.
std::pair<std::size_t, char32_t> decode_first(std::string_view text) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes, std::ssize(text), &code);
    if (size < 0) return {1, *bytes};
    return {size, code};
}

}  // namespace

std::string_view first_characters(std::string_view text, std::size_t count) {
    std::size_t size = 0;
    for (; count > 0 && size < text.size(); --count) size += decode_first(text.substr(size)).first;
    return text.substr(0, size);
}

std::vector<std::string> characters_of(std::string_view text) {
    std::vector<std::string> characters;
    while (!text.empty()) text.remove_prefix(characters.emplace_back(first_characters(text)).size());
    return characters;
}

std::size_t character_count(std::string_view text) {
    std::size_t count = 0;
    for (; !text.empty(); ++count) text.remove_prefix(decode_first(text).first);
    return count;
}

char32_t code_point(std::string_view text) {
    return decode_first(text).second;
}

std::string character_for(char32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    return {bytes.data(), bytes.data() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data())};
}

}  // namespace hilt
