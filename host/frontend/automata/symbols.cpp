#include "host/frontend/automata/symbols.hpp"

#include <algorithm>
#include <tuple>

namespace hilt::automata {

std::vector<std::string> characters_of(std::string_view text) {
    std::vector<std::string> characters;
    for (const char byte : text) {
        if (characters.empty() || (static_cast<unsigned char>(byte) & 0xc0U) != 0x80) characters.emplace_back();
        characters.back() += byte;
    }
    return characters;
}

char32_t code_point(std::string_view character) {
    char32_t code = static_cast<unsigned char>(character[0]);
    if (character.size() > 1) code &= 0x7fU >> std::min(character.size(), 7UL);
    for (const char byte : character.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    return code;
}

std::string character_for(char32_t code) {
    if (code < 0x80) return {static_cast<char>(code)};
    const unsigned tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    std::string character(1, static_cast<char>((0xff80U >> tail) | (code >> (6 * tail))));
    for (unsigned i = tail; i-- > 0;) character += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
    return character;
}

bool is_empty_mark(std::string_view text) {
    return text == "ε" || text == "ϵ" || text == "λ" || text == "Λ";
}

std::vector<std::string> split_outside_brackets(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        // A bracket that nothing closes is a symbol like any other.
        if (const std::size_t kind = std::string_view("([{").find(letter); kind != std::string_view::npos) {
            if (text.find(")]}"[kind], i) != std::string_view::npos) ++depth;
        } else if (depth > 0 && (letter == ')' || letter == ']' || letter == '}')) {
            --depth;
        }
        if (letter == separator && depth == 0) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}

void sort_symbols(std::vector<std::string>& symbols) {
    std::ranges::sort(symbols, {}, [](std::string_view symbol) {
        const bool is_number = symbol.find_first_not_of("0123456789") == std::string_view::npos;
        return std::tuple(!is_number, is_number ? symbol.size() : 0, symbol);
    });
    symbols.erase(std::ranges::unique(symbols).begin(), symbols.end());
}

}  // namespace hilt::automata
