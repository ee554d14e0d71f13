#include <catch2/catch_template_test_macros.hpp>

#include "tests/hil/player/bench.hpp"

namespace hilt::testing {
namespace {

Test random_test(const Variant& variant, std::size_t rows, std::uint64_t longest, std::mt19937_64& random) {
    Test test{.name = "random"};
    for (; rows > 0; --rows) {
        const std::uint64_t repeat = random() % 4 == 0 ? 1 + random() % longest : 1;
        test.rows.push_back({.inputs = random_bits(variant.input_bits, random), .repeat = repeat});
    }
    return test;
}

struct Played {
    std::size_t sent = 0;
    std::size_t received = 0;
    std::size_t broken = 0;
};

void encode_test(const Test& test, Mark mark, Bytes& into) {
    const Rows rows = rows_of(std::span(&test, 1), test.rows.front().inputs.width(), 0);
    encode_part(rows, rows.parts.front(), into, mark);
}

// Plays tests back to back, and checks their responses, their edges and what the player says about gaps.
template <typename Layout>
Played play(Bench<Layout>& bench, const std::vector<Test>& tests, Pace pace) {
    StandIn reference = bench.design();
    std::size_t edge = bench.edges().size();
    Bytes commands;
    for (const Test& test : tests) encode_test(test, Layout::variant.mark, commands);
    const Bytes answer = bench.exchange(commands, pace);

    Played played{.sent = commands.size(), .received = answer.size()};
    std::span rest(answer);
    for (const Test& test : tests) {
        const Rows rows = rows_of(std::span(&test, 1), Layout::variant.input_bits, 0);
        ResponseDecoder decoder(rows, rows.parts.front(), Layout::variant.output_bits, Layout::variant.mark);
        rest = rest.subspan(decoder.feed(rest));
        REQUIRE(decoder.done());
        std::vector<std::uint64_t> responses;
        decoder.take(decoder.waiting(), responses);
        const Trace wanted = reference.play(test);
        REQUIRE(responses.size() == wanted.steps() * words_for(wanted.width()));
        REQUIRE(std::equal(responses.begin(), responses.end(), wanted.words(0).data()));
        REQUIRE(bench.edges().size() >= edge + test.steps());
        const std::uint64_t clocks = bench.edges()[edge + test.steps() - 1] - bench.edges()[edge];
        REQUIRE(decoder.unbroken() == (clocks == (test.steps() - 1) * Layout::variant.divider));
        played.broken += decoder.unbroken() ? 0 : 1;
        edge += test.steps();
    }
    REQUIRE(rest.empty());
    REQUIRE(bench.edges().size() == edge);
    return played;
}

TEMPLATE_TEST_CASE("a design is fresh, and sees its idle inputs, until its first step", "", Plain, Tiny, Wide) {
    constexpr Variant variant = TestType::variant;
    Bench<TestType> bench(1);
    CHECK(bench.exchange({}, {}).empty());
    const Identity identity = bench.restart();
    CHECK(identity.version == player_version);
    CHECK(identity.image == image_id);
    CHECK(identity.fresh);
    CHECK(bench.restart().fresh);
    CHECK(bench.inputs() == Bits(variant.input_bits, variant.idle_inputs));

    play(bench, {{.rows = {{.inputs = Bits::ones(variant.input_bits)}}}}, {});
    CHECK_FALSE(bench.restart().fresh);
}

TEMPLATE_TEST_CASE("each step has one edge and the right response however the streams stall", "", Plain, Tiny, Wide) {
    std::mt19937_64 random(2);
    Bench<TestType> bench(2);
    bench.restart();
    std::size_t broken = 0;
    for (const Pace pace : {Pace{1, 1}, Pace{0.1, 1}, Pace{1, 0.1}, Pace{0.3, 0.3}}) {
        std::vector<Test> tests;
        for (const std::size_t rows : {1, 1, 2, 7, 30, 1, 3}) {
            tests.push_back(random_test(TestType::variant, rows, 12, random));
        }
        tests.push_back(random_test(TestType::variant, 3 * TestType::variant.burst_steps, 12, random));
        tests.push_back(random_test(TestType::variant, 8, 600, random));
        broken += play(bench, tests, pace).broken;
    }
    CHECK(broken > 0);
}

TEMPLATE_TEST_CASE("a test that fits the buffers is one burst on a slow link", "", Plain, Tiny, Wide) {
    std::mt19937_64 random(3);
    Bench<TestType> bench(3);
    bench.restart();
    const Test test = random_test(TestType::variant, TestType::variant.burst_steps, 1, random);
    CHECK(play(bench, {test, test}, {.in = 0.1, .out = 0.02}).broken == 0);
}

TEMPLATE_TEST_CASE("a test waits for the rest of its vectors", "", Plain, Wide) {
    std::mt19937_64 random(4);
    Bench<TestType> bench(4);
    bench.restart();
    Bytes commands;
    encode_test(random_test(TestType::variant, 20, 9, random), TestType::variant.mark, commands);
    commands.pop_back();
    CHECK(bench.exchange(commands, {}).empty());
    CHECK(bench.restart().fresh);
}

TEMPLATE_TEST_CASE("quiet steps cost a few bytes and stay one burst", "", Plain, Tiny, Wide) {
    constexpr Variant variant = TestType::variant;
    Bench<TestType> bench(5);
    bench.restart();
    const Played played = play(bench, {{.rows = {{.inputs = Bits(variant.input_bits), .repeat = 20'000}}}}, {0.1, 0.1});
    CHECK(played.broken == 0);
    CHECK(played.sent == 3 + (variant.input_bits + (variant.mark == Mark::rest ? 6 : 7)) / 8);
    CHECK(played.received == 2 * (2 + (variant.output_bits + 7) / 8) + 1);
}

TEST_CASE("holds are split at the limit of their count") {
    Bench<Plain> bench(6);
    bench.restart();
    const Test test{.rows = {{.inputs = Bits(32, 2), .repeat = 65'536},
                             {.inputs = Bits(32, 4), .repeat = 65'537},
                             {.inputs = Bits(32, 6), .repeat = 65'539},
                             {.inputs = Bits(32, 7), .repeat = 40}}};
    const Played played = play(bench, {test}, {});
    CHECK(played.broken == 0);
    CHECK(played.sent == 5 * 7 + 6);
}

TEMPLATE_TEST_CASE("a restart at any moment leaves the player ready for the next test", "", Plain, Tiny, Wide) {
    std::mt19937_64 random(7);
    Bench<TestType> bench(7);
    bench.restart();
    for (std::uint64_t clocks = 0; clocks < 600; clocks += 1 + clocks / 150) {
        Bytes commands;
        for (const std::size_t rows : {2, 4, 40})
            encode_test(random_test(TestType::variant, rows, 30, random), TestType::variant.mark, commands);
        bench.send(commands);
        bench.run(clocks, {});
        REQUIRE(bench.restart().image == image_id);
        REQUIRE(play(bench, {random_test(TestType::variant, 3, 10, random)}, {}).broken == 0);
    }
}

TEST_CASE("vectors and responses are 99% of the streams of a 32-bit design") {
    std::mt19937_64 random(8);
    Bench<Plain> bench(8);
    bench.restart();
    const Played played = play(bench, {random_test(Plain::variant, 2560, 1, random)}, {});
    CHECK(played.sent == 4 * 2560 + 2 * 10);
    CHECK(played.received == 4 * 2560 + 1);
}

}  // namespace
}  // namespace hilt::testing
