#include <catch2/catch_test_macros.hpp>

#include "host/model/vectors/traces.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a mismatch names the test, the step, the port and both values") {
    const Interface interface = interface_with({{"a"}}, {{"flag"}, {"data", 8}, {"part", 4}});
    Test test{"t3", {row_of(interface, {0}, 2), row_of(interface, {1})}};
    test.rows[1].expected = {Bits(13, 0b1000'00010010'1), Bits(13, 0b1010'11111111'1)};
    Trace actual(13, 3);
    actual.set(0, Bits::ones(13));
    actual.set(2, Bits(13, 0b0101'00010011'1));

    const Verdict verdict = judge(test, interface, expected_of(test, 13), actual, "model");
    CHECK(verdict.checked_bits == 11);
    CHECK(verdict.mismatch_count == 2);
    REQUIRE(verdict.mismatches.size() == 2);
    CHECK(to_text(verdict.mismatches[0]) == "test 't3', step 2: 'data' is 0x13, expected 0x12 by the model");
    CHECK(to_text(verdict.mismatches[1]) == "test 't3', step 2: 'part' is 0b0101, expected 0b1x0x by the model");
}

TEST_CASE("a verdict agrees with a comparison bit by bit, and lists only the first mismatches") {
    auto random = seeded(1);
    const Interface interface = interface_with({}, {{"a", 3}, {"b", 64}, {"c"}, {"d", 70}});
    const std::size_t width = interface.output_width();
    const Test test{"t", {row_of(interface, {}, 200)}};
    MaskedTrace expected{Trace(width), Trace(width)};
    Trace actual(width);
    std::vector<std::pair<std::uint64_t, std::string>> wrong;
    std::uint64_t checked = 0;
    for (std::uint64_t step = 0; step < 200; ++step) {
        Bits value = random_bits(random, width);
        const Bits care = random_bits(random, width);
        expected.value.push_back(value);
        expected.care.push_back(care);
        checked += care.count();
        for (const Port& port : interface.outputs) {
            if (random() % 4 != 0) continue;
            const std::size_t bit = port.offset + (random() % port.width);
            value.flip(bit);
            if (care[bit]) wrong.emplace_back(step, port.name);
        }
        actual.push_back(value);
    }

    const Verdict verdict = judge(test, interface, expected, actual, "vectors");
    CHECK(verdict.checked_bits == checked);
    CHECK(verdict.mismatch_count == wrong.size());
    REQUIRE(verdict.mismatches.size() == listed_mismatches);
    for (std::size_t i = 0; i < listed_mismatches; ++i) {
        CHECK(std::pair(verdict.mismatches[i].step, verdict.mismatches[i].port) == wrong[i]);
    }
}

TEST_CASE("a response of the wrong length is never a pass") {
    const Interface interface = interface_with({}, {{"y"}});
    const Test test{"t", {row_of(interface, {}, 3)}};
    const Error error = error_from([&] { judge(test, interface, expected_of(test, 1), Trace(1, 2), "model"); });
    CHECK(error.status() == ExitStatus::tool_failed);
}

TEST_CASE("new expected values split and merge rows, and keep requirements") {
    const Interface interface = interface_with({{"a"}}, {{"y", 2}});
    Test test{"t", {row_of(interface, {1}, 3), row_of(interface, {1}, 2), row_of(interface, {1})}};
    test.rows[1].expected = Masked::exactly(Bits(2, 1));
    test.rows[2].requirement = "R1";
    MaskedTrace expected{Trace(2), Trace(2)};
    for (const std::uint64_t value : {0, 1, 3, 1, 3, 1}) {
        expected.value.push_back(Bits(2, value));
        expected.care.push_back(Bits(2, 1));
    }
    const Masked zero{Bits(2, 0), Bits(2, 1)};
    const Masked one{Bits(2, 1), Bits(2, 1)};
    CHECK(with_expected(test, expected) ==
          Test{"t", {{Bits(1, 1), zero, 1}, {Bits(1, 1), one, 4}, {Bits(1, 1), one, 1, "R1"}}});
}

TEST_CASE("expected values survive the trip through a trace") {
    auto random = seeded(2);
    for (const std::size_t width : {0, 1, 64, 65, 200}) {
        Test test{"t"};
        for (int i = 0; i < 50; ++i) {
            const Bits care = random_bits(random, width);
            test.append({random_bits(random, 1), {random_bits(random, width) & care, care}, 1 + (random() % 4)});
        }
        CHECK(with_expected(test, expected_of(test, width)) == test);
    }
}
