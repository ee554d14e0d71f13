#include "host/frontend/automata/words.hpp"

#include <algorithm>

#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/symbols.hpp"
#include "host/frontend/automata/word_scanner.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

bool needs_quotes(const std::string& symbol) {
    return symbol.empty() || symbol.find_first_of(" \t\n\r\"") != std::string::npos || symbol[0] == '#' ||
           symbol == ">" || symbol.find("->") != std::string::npos || split_outside_brackets(symbol, ',').size() > 1;
}

std::string in_quotes(std::string_view symbol) {
    std::string text = "\"";
    for (const char letter : symbol) {
        if (letter == '"' || letter == '\\' || letter == '\n' || letter == '\r') text += '\\';
        text += letter == '\n' ? 'n' : letter == '\r' ? 'r' : letter;
    }
    return text + '"';
}

template <typename Vocabulary>
Word whole_word(const Vocabulary& vocabulary, std::string_view text, const Place& place) {
    WordScanner scanner(text, place);
    Word word = scanner.word(vocabulary);
    scanner.require_end();
    return word;
}

}  // namespace

Word parse_word(std::span<const std::string> alphabet, std::string_view text, const Place& place) {
    return whole_word(alphabet, text, place);
}

Word parse_word(const Loaded& loaded, std::string_view text, const Place& place) {
    return whole_word(loaded, text, place);
}

std::string word_text(std::span<const std::string> alphabet, const Word& word) {
    std::string text;
    if (std::ranges::all_of(alphabet, [](const std::string& symbol) { return characters_of(symbol).size() == 1; })) {
        for (const std::size_t symbol : word) text += alphabet[symbol];
        return needs_quotes(text) ? in_quotes(text) : text;
    }
    for (const std::size_t symbol : word) {
        if (!text.empty()) text += ' ';
        // Bare, a symbol could be taken for the start of a longer one with a space in it.
        const std::string& name = alphabet[symbol];
        const auto is_longer = [&](const std::string& other) { return other.starts_with(name + ' '); };
        text += needs_quotes(name) || std::ranges::any_of(alphabet, is_longer) ? in_quotes(name) : name;
    }
    return word.empty() ? in_quotes("") : text;
}

std::string word_text(const Loaded& loaded, const Word& word) {
    if (!loaded.table) return word_text(loaded.automaton.alphabet, word);
    std::string text;
    for (const std::size_t symbol : word) {
        text += (text.empty() ? "" : " ") + Bits(loaded.table->input_width, symbol).binary();
    }
    return word.empty() ? in_quotes("") : text;
}

std::vector<std::string> parse_alphabet(std::string_view text) {
    std::vector<std::string> symbols;
    for (const std::string& part : split_outside_brackets(text, ',')) {
        for (const std::string& symbol : split_outside_brackets(part, ' ')) {
            if (!trimmed(symbol).empty()) symbols.emplace_back(trimmed(symbol));
        }
    }
    const bool is_list = !symbols.empty() && symbols[0] != text;
    if (is_list) return symbols;

    symbols.clear();
    const std::vector<std::string> characters = characters_of(text);
    for (std::size_t i = 0; i < characters.size(); ++i) {
        symbols.push_back(characters[i]);
        if (i + 2 >= characters.size() || characters[i + 1] != "-") continue;
        const char32_t first = code_point(characters[i]);
        const char32_t last = code_point(characters[i + 2]);
        if (last < first || last - first >= max_symbols) {
            throw input_error("bad-range"_name, {"--alphabet", 1, i + 1},
                              "this range runs backwards, or has too many symbols",
                              "write it like a-z, and put a '-' that is a symbol last");
        }
        for (char32_t code = first + 1; code <= last; ++code) symbols.push_back(character_for(code));
        i += 2;
    }
    return symbols;
}

}  // namespace hilt::automata
