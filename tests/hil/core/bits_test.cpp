#include "hil/core/bits.hpp"

#include <random>

#include <catch2/catch_test_macros.hpp>

#include "hil/core/test.hpp"

using namespace hilt;

TEST_CASE("slices and operators agree with a string of digits") {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        const std::size_t width = 1 + (random() % 200);
        Bits bits(width);
        std::string digits(width, '0');
        for (std::size_t i = 0; i < width; ++i) {
            if (random() % 2 == 0) continue;
            bits.set(i, true);
            digits[width - 1 - i] = '1';
        }
        REQUIRE(bits.binary() == digits);
        const std::size_t offset = random() % width;
        const std::size_t length = random() % (width - offset + 1);
        CHECK(bits.slice(offset, length).binary() == digits.substr(width - offset - length, length));
        CHECK((~bits).count() == width - bits.count());
        CHECK((bits ^ ~bits) == Bits::ones(width));

        bits.assign(offset, Bits::ones(length));
        CHECK(bits.binary() == digits.replace(width - offset - length, length, length, '1'));
    }
}

TEST_CASE("values are spelled as in vector files") {
    CHECK(to_text(Bits(1, 1)) == "1");
    CHECK(to_text(Bits(9, 0x1a)) == "0x01a");
    CHECK(to_text(Bits::ones(65)) == "0x1ffffffffffffffff");
    CHECK(to_text(Masked::unchecked(8)) == "x");
    CHECK(to_text(Masked{Bits(4, 0b1000), Bits(4, 0b1010)}) == "0b1x0x");
}

TEST_CASE("a test opens with reset only if every reset is held for long enough") {
    const Interface interface{
        .inputs = {{"a", 1, 0}, {"b_n", 1, 1}}, .resets = {{"a", 0, true}, {"b_n", 1, false}}, .reset_steps = 3};
    const auto opens = [&](std::uint64_t inputs, std::uint64_t steps) {
        return opens_with_reset({"t", {{Bits(2, 0b01), {}, 1}, {Bits(2, inputs), {}, steps}, {Bits(2, 0b10)}}},
                                interface);
    };
    CHECK(opens(0b01, 2));
    CHECK_FALSE(opens(0b01, 1));
    CHECK_FALSE(opens(0b11, 2));
}
