#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"

namespace hilt::relations {

struct Token {
    /// An `escaped` name is written `_'name'`, and is never a keyword.
    enum class Kind : std::uint8_t { word, escaped, number, string, sign, end };

    Kind kind = Kind::end;
    std::string text;
    Place place;
};

/// The tokens of an mrDSL file, and a position among them.
class Tokens {
public:
    /// Throws an input error for a character that starts no token.
    Tokens(std::string_view text, const std::string& file);

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    /// Whether a token is this keyword or sign.
    [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
    [[nodiscard]] bool at_name(std::size_t ahead = 0) const;
    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text, std::string hint);
    /// The error for the next token, where `wanted` should be.
    [[nodiscard]] Error unexpected(std::string_view wanted, std::string hint) const;

private:
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

}  // namespace hilt::relations
