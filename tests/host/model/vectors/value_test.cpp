#include "host/model/vectors/value.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

std::string parsed(std::string_view text, std::size_t width, bool is_signed = false) {
    return to_text(vectors::parse_value(text, {"p", width, 0, is_signed}, {}));
}

TEST_CASE("every spelling of a value gives the right bits") {
    const auto [text, width, expected] = GENERATE(table<std::string, std::size_t, std::string>({
        {"TRUE", 1, "1"},
        {"-", 8, "x"},
        {"+200", 8, "0xc8"},
        {"007", 8, "0x07"},
        {"1.0", 8, "0x01"},
        {"0.000", 8, "0x00"},
        {"1_000", 12, "0x3e8"},
        {"=\"12\"", 8, "0x0c"},
        {"-0", 8, "0x00"},
        {"\u22121", 8, "0xff"},
        {"-128", 8, "0x80"},
        {"-2", 70, "0x3ffffffffffffffffe"},
        {"18446744073709551617", 65, "0x10000000000000001"},
        {"0X00fF", 8, "0xff"},
        {"0x1e5", 12, "0x1e5"},
        {"0xxa", 6, "0bxx1010"},
        {"0bx1", 4, "0b00x1"},
        {"8'hA5", 8, "0xa5"},
        {"32'd 5", 4, "0x5"},
        {"'o17", 8, "0x0f"},
        {"'1", 8, "0xff"},
        {"-8'd5", 16, "0xfffb"},
        {"4'hf", 8, "0x0f"},
        {"4'shf", 8, "0xff"},
        {"16'shff80", 8, "0x80"},
        {"4'bx1", 6, "0b00xxx1"},
        {"'hx", 40, "x"},
        {"4'b1?0?", 4, "0b1x0x"},
    }));
    CAPTURE(text);
    CHECK(parsed(text, width) == expected);
}

TEST_CASE("a value that does not fit, or could mean two things, is refused") {
    const auto [text, width, expected] = GENERATE(table<std::string, std::size_t, std::string>({
        {"256", 8, "does not fit in 8 bits"},
        {"-129", 8, "does not fit"},
        {"0x100", 8, "does not fit"},
        {"16'shff7f", 8, "does not fit"},
        {std::string(100'000, '9'), 8, "does not fit"},
        {"4'h1f", 8, "its own size"},
        {"1.2E+19", 64, "rounded"},
        {"1,23457E+11", 64, "rounded"},
        {"1e5", 64, "rounded"},
        {"12345678901234500000", 64, "rounded"},
        {"9007199254740992.0", 64, "rounded"},
        {"1.000", 16, "thousands"},
        {"1,234,567", 32, "thousands"},
        {"0011", 4, "leading zero"},
        {"1.5", 8, "not a value"},
        {"ff", 8, "not a value"},
        {"0x", 8, "not a value"},
        {"0b12", 8, "not a value"},
        {"4'bz", 4, "not a value"},
        {"0'd0", 4, "not a value"},
        {"8'", 8, "not a value"},
        {"-0b1x", 8, "not a value"},
        {"#REF!", 8, "not a value"},
    }));
    CHECK_THAT(testing::error_from([&] { parsed(text, width); }).what(), Catch::Matchers::ContainsSubstring(expected));
}

TEST_CASE("a signed port takes the decimal numbers of its range, and any bit pattern") {
    for (int value = -128; value < 128; ++value) {
        REQUIRE(parsed(std::to_string(value), 8, true) == to_text(Bits(8, static_cast<std::uint64_t>(value))));
    }
    CHECK(parsed("0xc8", 8, true) == "0xc8");
    CHECK_THROWS_WITH(parsed("128", 8, true), Catch::Matchers::ContainsSubstring("from -128 to 127"));
}

}  // namespace
}  // namespace hilt
