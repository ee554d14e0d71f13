#include "host/frontend/automata/regex_syntax.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/symbols.hpp"

namespace hilt::automata {
namespace {

constexpr std::size_t max_nesting = 100;
constexpr std::size_t max_repeat = 1000;

Regex one_of(std::set<char32_t> symbols, bool negated = false) {
    return {.kind = Regex::Kind::symbols, .symbols = std::move(symbols), .negated = negated};
}

Regex one_of(std::string_view letters, bool negated) {
    std::set<char32_t> symbols;
    for (const char letter : letters) symbols.insert(static_cast<unsigned char>(letter));
    return one_of(std::move(symbols), negated);
}

class Parser {
public:
    Parser(std::string_view text, std::set<char32_t>& alphabet) : alphabet_(alphabet), given_(!alphabet.empty()) {
        for (const std::string& character : characters_of(text)) text_ += code_point(character);
    }

    Regex parse() {
        Regex regex = choice(0);
        if (at_ < text_.size()) throw error(at_, "this ')' closes nothing", R"(write the symbol as \))");
        if (first_open_set_ && !given_) {
            throw error(*first_open_set_, "this stands for any other symbol, but there is no alphabet",
                        "list the symbols with --alphabet, for example --alphabet 01 or --alphabet a-z");
        }
        return regex;
    }

private:
    static Error error(std::size_t at, std::string message, std::string hint) {
        return input_error("bad-regex"_name, {"--regex", 1, at + 1}, std::move(message), std::move(hint));
    }

    [[nodiscard]] bool next_is(std::u32string_view options) const {
        return at_ < text_.size() && options.find(text_[at_]) != std::u32string_view::npos;
    }

    bool take(char32_t character) {
        const bool found = at_ < text_.size() && text_[at_] == character;
        if (found) ++at_;
        return found;
    }

    Regex choice(std::size_t depth) {
        Regex result{Regex::Kind::choice};
        do {
            count_parts(1);
            Regex& sequence = result.parts.emplace_back();
            // The whole word must match, so these anchors say nothing.
            if (depth == 0) take('^');
            while (at_ < text_.size() && !next_is(U"|)")) {
                if (depth == 0 && text_[at_] == '$' && (at_ + 1 == text_.size() || text_[at_ + 1] == '|')) {
                    ++at_;
                } else {
                    sequence.parts.push_back(repeated(atom(depth)));
                }
            }
        } while (take('|'));
        return result;
    }

    std::optional<std::size_t> count() {
        const std::size_t start = at_;
        std::size_t value = 0;
        while (next_is(U"0123456789")) {
            value = value * 10 + (text_[at_++] - '0');
            if (value > max_repeat) {
                throw error(start, fmt::format("a count may be at most {}", max_repeat), "use a smaller one, or *");
            }
        }
        return at_ > start ? std::optional(value) : std::nullopt;
    }

    Regex repeated(Regex part) {
        if (!next_is(U"*+?{")) return part;
        const std::size_t start = at_;
        Regex result{Regex::Kind::repeat};
        result.parts.push_back(std::move(part));
        const char32_t sign = text_[at_++];
        if (sign == '+') result.least = 1;
        if (sign == '?') result.most = 1;
        if (sign == '{') {
            const std::optional<std::size_t> least = count();
            result.most = take(',') ? count() : least;
            if (!least || !take('}') || result.most.value_or(*least) < *least) {
                throw error(start, "this is not a count", R"(write {3}, {2,} or {2,5}, and the symbol as \{)");
            }
            result.least = *least;
        }
        take('?');  // A lazy repetition matches the same whole words.
        return result;
    }

    Regex atom(std::size_t depth) {
        const std::size_t start = at_;
        if (take('(')) return group(start, depth + 1);
        if (next_is(U"*+?{")) {
            throw error(start, "there is nothing here to repeat",
                        "put a group before it, or a backslash if it is a symbol; alternatives are written with |");
        }
        if (next_is(U"^$")) {
            throw error(start, "an anchor may only be at the very start or end",
                        "remove it: the whole word must match");
        }
        if (is_empty_mark(character_for(text_[at_])) && !alphabet_.contains(text_[at_])) {
            throw error(start, "this could be a symbol or the empty word",
                        "write the empty word as (), or name the symbol in --alphabet");
        }
        Regex set = take('[') ? bracket(start) : take('.') ? one_of({'\n', '\r', 0x2028, 0x2029}, true) : single(false);
        count_parts(std::max(set.symbols.size(), 1UL));
        if (set.negated && !first_open_set_) first_open_set_ = start;
        if (!set.negated || text_[start] == '[') alphabet_.insert(set.symbols.begin(), set.symbols.end());
        if (alphabet_.size() > max_symbols) throw too_many(start);
        return set;
    }

    void count_parts(std::size_t more) {
        parts_ += more;
        if (parts_ > max_parts)
            throw error(at_, fmt::format("an expression may have at most {} parts", max_parts), "use a shorter one");
    }

    static Error too_many(std::size_t at) {
        return error(at, fmt::format("there may be at most {} symbols", max_symbols), "use smaller ranges");
    }

    Regex group(std::size_t start, std::size_t depth) {
        if (depth > max_nesting) {
            throw error(start, fmt::format("groups may nest at most {} deep", max_nesting), "remove some parentheses");
        }
        if (take('?') && !take(':')) {
            throw error(start, "look-around, flags and named groups are not supported", "use ( ) or (?: )");
        }
        Regex inner = choice(depth);
        if (!take(')')) throw error(start, "this '(' is not closed", R"(close it, or write the symbol as \()");
        return inner;
    }

    Regex bracket(std::size_t start) {
        Regex result = one_of(std::set<char32_t>{}, take('^'));
        while (!take(']')) {
            if (at_ == text_.size())
                throw error(start, "this '[' is not closed", R"(close it, or write the symbol as \[)");
            const std::size_t item = at_;
            if (text_[at_] == '[' && at_ + 1 < text_.size() && text_[at_ + 1] == ':') {
                throw error(item, "POSIX classes are not supported", "write a range, such as a-z");
            }
            const Regex first = single(true);
            result.symbols.insert(first.symbols.begin(), first.symbols.end());
            if (!next_is(U"-") || at_ + 1 >= text_.size() || text_[at_ + 1] == ']') continue;
            ++at_;
            const Regex last = single(true);
            const char32_t low = *first.symbols.begin();
            const char32_t high = *last.symbols.begin();
            if (first.symbols.size() > 1 || last.symbols.size() > 1 || high < low) {
                throw error(item, "this is not a range", "write it like a-z, and put a '-' that is a symbol last");
            }
            if (result.symbols.size() + (high - low) > max_symbols) throw too_many(item);
            for (char32_t code = low; code <= high; ++code) result.symbols.insert(code);
        }
        return result;
    }

    char32_t hexadecimal(std::size_t start, std::size_t digits) {
        std::string number;
        while (number.size() < digits && next_is(U"0123456789abcdefABCDEF")) number += static_cast<char>(text_[at_++]);
        const char32_t code = number.size() == digits ? std::stoul(number, nullptr, 16) : 0xd800;
        if (code >= 0xd800 && code <= 0xdfff)
            throw error(start, "this is no character's code", R"(write \x41 or \u00e9)");
        return code;
    }

    /// A character or an escape.
    Regex single(bool in_bracket) {
        const std::size_t start = at_;
        if (!take('\\')) return one_of({text_[at_++]});
        if (at_ == text_.size()) throw error(start, "nothing follows this backslash", R"(write the symbol as \\)");
        const char32_t letter = text_[at_++];
        if (letter >= 0x80 || std::isalnum(static_cast<int>(letter)) == 0) return one_of({letter});
        if (letter == 'x' || letter == 'u') return one_of({hexadecimal(start, letter == 'x' ? 2 : 4)});
        if (const std::size_t control = std::u32string_view(U"nrtfv").find(letter); control != std::string::npos) {
            return one_of({U"\n\r\t\f\v"[control]});
        }
        const bool negated = letter < 'a' && !in_bracket;
        const char32_t name = negated ? letter + ('a' - 'A') : letter;
        if (name == 'd') return one_of("0123456789", negated);
        if (name == 's') return one_of(" \t\n\v\f\r", negated);
        if (name == 'w') return one_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz", negated);
        throw error(start, fmt::format("\\{} is not supported here", static_cast<char>(letter)),
                    R"(the escapes are \d \w \s \n \r \t \f \v \xHH \uHHHH, and outside [ ] also \D \W \S)");
    }

    std::u32string text_;
    std::size_t at_ = 0;
    std::size_t parts_ = 0;
    std::set<char32_t>& alphabet_;
    bool given_;
    std::optional<std::size_t> first_open_set_;
};

}  // namespace

Regex parse_regex(std::string_view text, std::set<char32_t>& alphabet) {
    return Parser(text, alphabet).parse();
}

}  // namespace hilt::automata
