#include "hil/core/encoding.hpp"

#include <random>

#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

using namespace hilt;
using namespace hilt::testing;
using namespace std::string_view_literals;

namespace {

std::string text_in_pieces(const fs::path& file, std::size_t piece) {
    TextReader reader(file, piece);
    std::string text;
    for (std::size_t before = 0; reader.read(text); before = text.size()) REQUIRE(text.size() > before);
    return text;
}

}  // namespace

TEST_CASE("text is the same wherever its pieces end") {
    // Each is one character: what it must become, and how UTF-8, UTF-16LE and UTF-32BE hold it.
    constexpr auto characters = std::to_array<std::array<std::string_view, 4>>({
        {"a", "a", "a\0"sv, "\0\0\0a"sv},
        {"\n", "\r\n", "\r\0\n\0"sv, "\0\0\0\r\0\0\0\n"sv},
        {"\n", "\r", "\r\0"sv, "\0\0\0\r"sv},
        {"b\n", "b\n", "b\0\n\0"sv, "\0\0\0b\0\0\0\n"sv},
        {"€", "€", "\xac\x20", "\0\0\x20\xac"sv},
        {"\U0001f600", "\U0001f600", "\x3d\xd8\0\xde"sv, "\0\x01\xf6\0"sv},
    });
    const Workspace work;
    std::mt19937 random(1);
    std::array<std::string, 4> forms{"", "\xef\xbb\xbf", "\xff\xfe", std::string("\0\0\xfe\xff"sv)};
    for (int i = 0; i < 200; ++i) {
        const auto& character = characters[random() % characters.size()];
        for (std::size_t form = 0; form < forms.size(); ++form) forms[form] += character[form];
    }
    for (const std::string& bytes : forms) {
        const fs::path file = work.write("text", bytes);
        CHECK(read_text(file) == forms[0]);
        for (std::size_t piece = 4; piece < 12; ++piece) CHECK(text_in_pieces(file, piece) == forms[0]);
    }
}

TEST_CASE("bytes that are not UTF-8 are Windows-1252, however late they come") {
    const Workspace work;
    CHECK(text_in_pieces(work.write("late", "1234567\xe9t\xe9 \x80"), 4) == "1234567été €");
    CHECK(text_in_pieces(work.write("last", "1234567\xe9"), 4) == "1234567é");
    // The first two bytes alone would be a character of UTF-8.
    CHECK(as_text("\xc9\xa0\xe9") == "É\u00a0é");
    CHECK(as_text("\x80\x81") == "€\xc2\x81");
    const fs::path cut = work.write("cut", "\xff\xfe-\0-\0-"sv);
    CHECK(error_from([&] { text_in_pieces(cut, 4); }).diagnostic().name.text == "not-text");
    CHECK(error_from([&] { text_in_pieces(work.path(), 4); }).diagnostic().name.text == "not-a-file");
    CHECK(text_in_pieces(work.write("empty", ""), 4).empty());
}
