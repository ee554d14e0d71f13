#include "host/generate/relations/tokens.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "host/model/text/names.hpp"
#include "host/model/text/utf8.hpp"

namespace hilt::relations {
namespace {

constexpr std::size_t most_mebibytes = 1;
constexpr std::array<std::string_view, 7> long_signs{"->", "==", "<>", "!=", "<=", ">=", ":="};
constexpr std::string_view short_signs = "()[]{},.:;|=<>+-*/%~";
// Word processors curl the quotes.
constexpr std::array<std::array<std::string_view, 2>, 4> quotes{{{"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"“", "”"}}};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

class Scanner {
public:
    Scanner(std::string_view text, const std::string& file) : rest_(text), place_{file, 1, 1} {}

    Token next() {
        skip_blanks();
        const Place start = place_;
        if (rest_.empty()) return {Token::Kind::end, "", start};
        if (rest_.starts_with("_'")) {
            take(1);
            return {Token::Kind::escaped, quoted("'", "'"), start};
        }
        for (const auto& [open, close] : quotes) {
            if (rest_.starts_with(open)) return {Token::Kind::string, quoted(open, close), start};
        }
        if (at_letter()) {
            const bool is_number = is_digit(rest_.front());
            std::string text;
            while (at_letter() || (is_number && rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1])))
                text += take(character().size());
            return {is_number ? Token::Kind::number : Token::Kind::word, text, start};
        }
        if (std::ranges::find(long_signs, rest_.substr(0, 2)) != long_signs.end())
            return {Token::Kind::sign, take(2), start};
        if (short_signs.find(rest_.front()) != std::string_view::npos) return {Token::Kind::sign, take(1), start};
        throw input_error("bad-character"_name, start, fmt::format("{} has no meaning in mrDSL", excerpt(character())),
                          "logic is written 'and', 'or' and 'not', and a comment starts with //");
    }

private:
    [[nodiscard]] std::string_view character() const { return first_characters(rest_); }

    [[nodiscard]] bool at_letter() const {
        if (rest_.empty() || trimmed(character()).empty()) return false;
        const char c = rest_.front();
        // U+2000 to U+2FFF are punctuation, arrows and mathematical signs.
        if (const char32_t code = code_point(rest_); code >= 0x80) return code < 0x2000 || code > 0x2fff;
        return is_digit(c) || c == '_' || c == '$' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    std::string take(std::size_t size) {
        std::string taken(rest_.substr(0, size));
        rest_.remove_prefix(taken.size());
        const std::size_t last_line = taken.rfind('\n') + 1;
        place_.line += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
        place_.column = (last_line == 0 ? place_.column : 1) + character_count(taken.substr(last_line));
        return taken;
    }

    void skip_blanks() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//")) {
                take(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == std::string_view::npos)
                    throw input_error("unclosed"_name, place_, "this comment never ends", "add */");
                take(end + 2);
            } else if (trimmed(character()).empty()) {
                take(character().size());
            } else {
                return;
            }
        }
    }

    std::string quoted(std::string_view open, std::string_view close) {
        const std::size_t end = rest_.find(close, open.size());
        if (end == std::string_view::npos || rest_.substr(0, end).find('\n') != std::string_view::npos)
            throw input_error("unclosed"_name, place_, "this string does not end on its line",
                              fmt::format("close it with {}", close));
        return take(end + close.size()).substr(open.size(), end - open.size());
    }

    std::string_view rest_;
    Place place_;
};

}  // namespace

Tokens::Tokens(std::string_view text, const std::string& file) {
    if (text.size() > most_mebibytes << 20U) {
        throw input_error("too-large"_name, {file},
                          fmt::format("this file has more than {} MiB, which is the limit", most_mebibytes),
                          "split it into several");
    }
    Scanner scanner(text, file);
    while (tokens_.empty() || tokens_.back().kind != Token::Kind::end) tokens_.push_back(scanner.next());
}

const Token& Tokens::peek(std::size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool Tokens::at(std::string_view text, std::size_t ahead) const {
    const Token& token = peek(ahead);
    return (token.kind == Token::Kind::word || token.kind == Token::Kind::sign) && token.text == text;
}

bool Tokens::at_name(std::size_t ahead) const {
    return peek(ahead).kind == Token::Kind::word || peek(ahead).kind == Token::Kind::escaped;
}

const Token& Tokens::take() {
    const Token& token = peek();
    ++next_;
    return token;
}

bool Tokens::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void Tokens::expect(std::string_view text, std::string hint) {
    if (!accept(text)) throw unexpected(fmt::format("'{}'", text), std::move(hint));
}

Error Tokens::unexpected(std::string_view wanted, std::string hint) const {
    const std::string found = peek().kind == Token::Kind::end ? "the end of the file" : excerpt(peek().text);
    return input_error("syntax"_name, peek().place, fmt::format("expected {}, and found {}", wanted, found),
                       std::move(hint));
}

}  // namespace hilt::relations
