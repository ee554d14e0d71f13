#include "host/frontend/automata/symbols.hpp"

#include <algorithm>
#include <tuple>

namespace hilt::automata {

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
