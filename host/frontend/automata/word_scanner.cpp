#include "host/frontend/automata/word_scanner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/frontend/automata/symbols.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

constexpr std::string_view separators = " \t,";

Error unknown_symbol(Place place, std::string_view symbol, std::span<const std::string> alphabet, bool is_output) {
    constexpr std::size_t most_shown = 12;
    std::string hint = alphabet.empty() ? "there are none" : "they are";
    for (std::size_t i = 0; i < std::min(alphabet.size(), most_shown); ++i) hint += " " + word_text(alphabet, {i});
    if (alphabet.size() > most_shown) hint += " ...";
    hint.insert(0, is_output ? "write one of the outputs; " : "write its symbols, or add one with --alphabet; ");
    return input_error("unknown-symbol"_name, std::move(place),
                       excerpt(symbol) + (is_output ? " is not an output of the machine" : " is not in the alphabet"),
                       character_count(symbol) > 2 ? did_you_mean(symbol, alphabet, hint) : hint);
}

}  // namespace

Place WordScanner::place() const {
    Place place = place_;
    place.line = std::max(place.line, 1UL);
    place.column = std::max(place.column, 1UL) + character_count(text_.substr(0, at_));
    return place;
}

void WordScanner::skip_separators() {
    at_ = std::min(text_.find_first_not_of(separators, at_), text_.size());
}

bool WordScanner::ends_symbol(std::size_t length) const {
    const std::string_view after = rest().substr(length);
    return after.empty() || separators.find(after[0]) != std::string_view::npos || after.starts_with("->");
}

std::size_t WordScanner::empty_mark() const {
    const std::string_view mark = rest().substr(0, 2);
    return (mark == "\"\"" || is_empty_mark(mark)) && ends_symbol(2) ? 2 : 0;
}

std::string WordScanner::quoted() {
    std::string symbol;
    for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
        if (text_[i] == '"') {
            at_ = i + 1;
            return symbol;
        }
        const bool escaped = text_[i] == '\\' && i + 1 < text_.size();
        if (escaped) ++i;
        symbol += escaped && text_[i] == 'n' ? '\n' : escaped && text_[i] == 'r' ? '\r' : text_[i];
    }
    throw input_error("unclosed"_name, place(), "this quotation mark is not closed", R"(write the symbol " as "\"")");
}

std::vector<std::optional<std::size_t>> WordScanner::symbols(std::span<const std::string> alphabet, bool are_outputs) {
    const bool run_together =
        std::ranges::all_of(alphabet, [](const std::string& symbol) { return character_count(symbol) == 1; });
    const auto index_of = [&](std::string_view symbol) -> std::optional<std::size_t> {
        const auto found = std::ranges::find(alphabet, symbol);
        return found == alphabet.end() ? std::nullopt : std::optional<std::size_t>(found - alphabet.begin());
    };
    const bool arrow_is_symbols = run_together && index_of("-") && index_of(">");
    const auto at_arrow = [&] {
        return rest().starts_with("->") && (!arrow_is_symbols || (at_ > 0 && text_[at_ - 1] == ' ' && ends_symbol(2)));
    };
    // The spaces around an arrow are never symbols.
    const auto at_padding = [&] {
        const std::string_view after = trimmed(rest());
        return rest().starts_with(' ') && (after.starts_with("-> ") || after == "->");
    };
    if (text_.substr(0, at_).ends_with("->")) at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());

    std::vector<std::optional<std::size_t>> found;
    while (at_ < text_.size() && !at_arrow()) {
        const std::size_t start = at_;
        if (rest().starts_with('"') && empty_mark() == 0) {
            const std::string text = quoted();
            const bool whole = !run_together || text.empty();
            for (const std::string& symbol : whole ? std::vector{text} : characters_of(text)) {
                found.push_back(index_of(symbol));
                if (found.back()) continue;
                at_ = start;
                throw unknown_symbol(place(), symbol, alphabet, are_outputs);
            }
            continue;
        }
        std::optional<std::size_t> longest;
        for (std::size_t i = 0; i < alphabet.size(); ++i) {
            const std::string& symbol = alphabet[i];
            if (symbol.empty() || !rest().starts_with(symbol) || symbol[0] == '"') continue;
            const bool is_separator = symbol.find_first_not_of(separators) == std::string::npos;
            if (run_together ? at_padding() : is_separator || !ends_symbol(symbol.size())) continue;
            if (!longest || symbol.size() > alphabet[*longest].size()) longest = i;
        }
        if (longest) {
            found.push_back(longest);
            at_ += alphabet[*longest].size();
        } else if (separators.find(text_[at_]) != std::string_view::npos) {
            ++at_;
        } else if (empty_mark() > 0) {
            at_ += empty_mark();
        } else if (are_outputs && text_[at_] == '-' && (run_together || ends_symbol(1))) {
            found.emplace_back();
            ++at_;
        } else {
            const std::string token = split_outside_brackets(rest().substr(0, rest().find_first_of(" \t")), ',')[0];
            throw unknown_symbol(place(), run_together ? characters_of(token)[0] : token, alphabet, are_outputs);
        }
    }
    return found;
}

std::vector<Masked> WordScanner::cubes(std::size_t width, bool are_outputs) {
    std::vector<Masked> found;
    for (skip_separators(); at_ < text_.size() && !rest().starts_with("->"); skip_separators()) {
        if (empty_mark() > 0) {
            at_ += empty_mark();
            continue;
        }
        const std::string_view bits = rest().substr(0, width);
        if (bits.size() < width || bits.find_first_not_of(are_outputs ? "01-" : "01") != std::string_view::npos ||
            (width > 1 && !ends_symbol(width))) {
            throw input_error(
                "wrong-width"_name, place(),
                fmt::format("{} is not {} bits", excerpt(rest().substr(0, rest().find_first_of(separators))), width),
                fmt::format("write each step like {}, with spaces between them", std::string(width, '0')));
        }
        found.push_back(cube_of(bits));
        at_ += width;
    }
    return found;
}

Word WordScanner::word(std::span<const std::string> alphabet) {
    Word result;
    for (const auto symbol : symbols(alphabet, false)) result.push_back(*symbol);
    return result;
}

Word WordScanner::word(const Loaded& loaded) {
    if (!loaded.table) return word(loaded.automaton.alphabet);
    if (loaded.table->input_width > 64) {
        throw input_error("too-large"_name, place(), "a word's symbols have at most 64 bits",
                          "use a vector file for this table");
    }
    Word result;
    for (const Masked& cube : cubes(loaded.table->input_width, false)) result.push_back(cube.value.words()[0]);
    return result;
}

bool WordScanner::take_arrow() {
    if (!rest().starts_with("->")) return false;
    at_ += 2;
    return true;
}

void WordScanner::require_end() const {
    if (rest().empty()) return;
    throw input_error("syntax"_name, place(), excerpt(rest()) + " is not part of a word",
                      "only a line of a --words file has a '->', once, before what is expected");
}

}  // namespace hilt::automata
