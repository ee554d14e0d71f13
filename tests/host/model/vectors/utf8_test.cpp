#include "host/model/text/utf8.hpp"

#include <catch2/catch_test_macros.hpp>

#include "host/model/text/terminal.hpp"

using namespace hilt;

TEST_CASE("a character is a whole sequence of UTF-8, or one stray byte") {
    const std::vector<std::string> characters{"a", "é", "\xe9", "€", "\x80", "\U0001f600", "\xf0"};
    std::string text;
    for (const std::string& character : characters) text += character;
    CHECK(characters_of(text) == characters);
    CHECK(character_count(text) == characters.size());
    CHECK(first_characters(text, 2) == "aé");
    CHECK(first_characters(text, 99) == text);
    CHECK(code_point("\xe9") == 0xe9);
    for (const char32_t code : {U'\0', U'a', U'é', U'€', U'\U0010ffff'}) CHECK(code_point(character_for(code)) == code);

    CHECK(printable(text) == "aé?€?\U0001f600?");
    CHECK(printable("\xc0\x9b \xed\xa0\x80 \x1b") == "?? ??? ?");
    CHECK(clipped("éééééé", 6) == "éééééé");
    CHECK(clipped("ééééééé", 6) == "ééé...");
}
