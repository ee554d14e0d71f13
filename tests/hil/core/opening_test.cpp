#include "hil/core/opening.hpp"

#include <random>

#include <catch2/catch_test_macros.hpp>

namespace hilt::testing {
namespace {

/// Its inputs are the reset, and then the rest bits of two clocks.
Interface with_two_clocks(std::size_t rounds) {
    return {.inputs = {{"rst"}},
            .clocks = {{.name = "a", .rest = 1}, {.name = "b", .rest = 2}},
            .resets = {{"rst"}},
            .reset_steps = rounds};
}

Test test_of(std::initializer_list<std::pair<std::uint64_t, std::uint64_t>> rows) {
    Test test;
    for (const auto& [inputs, repeat] : rows) test.rows.push_back({Bits(3, inputs), Masked::unchecked(0), repeat});
    return test;
}

}  // namespace

TEST_CASE("an opening lasts until each clock has ticked in each of its rounds") {
    const Interface interface = with_two_clocks(2);
    CHECK(opening_length(test_of({{0b001, 5}}), interface) == 2);
    CHECK(opening_length(test_of({{0b101, 7}, {0b011, 1}, {0b001, 1}, {0b000, 1}}), interface) == 9);
    CHECK(opening_length(test_of({{0b101, 7}, {0b011, 7}, {0b000, 1}}), interface) == 0);
    CHECK(opening_length(test_of({{0b001, 1}, {0b111, 3}}), interface) == 0);
    CHECK_FALSE(opens_with_reset(test_of({{0b001, 1}, {0b110, 1}, {0b001, 1}}), interface));
}

TEST_CASE("a repeated row counts towards the opening as its steps do one by one") {
    std::mt19937_64 random(1);  // NOLINT(*-msc32-c, *-msc51-cpp)
    for (int trial = 0; trial < 500; ++trial) {
        const Interface interface = with_two_clocks(1 + (random() % 4));
        Test test;
        std::uint64_t steps = 0;
        std::uint64_t rounds = 0;
        std::uint64_t ticked = 0;
        while (test.rows.size() < 8) {
            const std::uint64_t rests = random() % 4;
            test.rows.push_back({Bits(3, (rests * 2) + 1), Masked::unchecked(0), 1 + (random() % 3)});
            for (std::uint64_t i = 0; i < test.rows.back().repeat && rounds < interface.reset_steps; ++i, ++steps) {
                ticked |= 3 - rests;
                rounds += ticked / 3;
                ticked %= 3;
            }
        }
        const std::uint64_t expected = rounds == interface.reset_steps ? steps : 0;
        CHECK(opening_length(test, interface) == expected);
        const Rows rows = rows_of(std::span(&test, 1), 3, 0);
        CHECK(opening_length(rows, rows.parts.front(), interface) == expected);
    }
}

}  // namespace hilt::testing
