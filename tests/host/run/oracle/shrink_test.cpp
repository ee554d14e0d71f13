#include "host/run/oracle/shrink.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Interface keypad() {
    return clocked(interface_with({{"rst_n"}, {"go"}, {"key", 4}, {"noise", 8}}, {{"y"}}), false);
}

std::uint64_t key_of(const Row& row) {
    return row.inputs.slice(2, 4).words()[0];
}

/// Fails in the step in which `go` is set for the `count`th time since reset.
FirstFailingStep counter(std::uint64_t count) {
    return [count](const Test& test) -> std::optional<std::uint64_t> {
        std::uint64_t step = 0;
        std::uint64_t seen = 0;
        for (const Row& row : test.rows) {
            if (!row.inputs[0]) {
                seen = 0;
            } else if (row.inputs[1]) {
                if (seen + row.repeat >= count) return step + (count - seen) - 1;
                seen += row.repeat;
            }
            step += row.repeat;
        }
        return std::nullopt;
    };
}

/// Fails when key 9 is given with `go`, at any time after key 5.
std::optional<std::uint64_t> lock(const Test& test) {
    std::uint64_t step = 0;
    bool primed = false;
    for (const Row& row : test.rows) {
        if (row.inputs[0] && primed && row.inputs[1] && key_of(row) == 9) return step;
        primed = row.inputs[0] && (primed || key_of(row) == 5);
        step += row.repeat;
    }
    return std::nullopt;
}

Test noisy_test(const Interface& interface, std::uint64_t seed, int steps) {
    auto random = seeded(seed);
    Test test{"t", {row_of(interface, {0, 1, 3, 77}, interface.reset_steps)}};
    for (int i = 0; i < steps; ++i) test.append(row_of(interface, {1, random(), random(), random()}));
    return test;
}

}  // namespace

TEST_CASE("random tests shrink to the opening reset and the steps that matter") {
    Interface interface = keypad();
    interface.reset_steps = 3;
    const Test minimal{"t",
                       {row_of(interface, {0}, 3), row_of(interface, {1, 0, 5, 0}), row_of(interface, {1, 1, 9, 0})}};
    const auto checked_lock = [&](const Test& test) {
        REQUIRE(opens_with_reset(test, interface));
        return lock(test);
    };
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
        CHECK(shrink(noisy_test(interface, seed, 500), interface, checked_lock) == minimal);
    }
}

TEST_CASE("long repeats are bisected") {
    const Interface interface = keypad();
    const Test test{"t",
                    {row_of(interface, {0}), row_of(interface, {1, 0, 5, 1}, 150'000),
                     row_of(interface, {1, 1, 2, 3}, 150'000), row_of(interface, {1, 1, 9, 3})}};
    CHECK(shrink(test, interface, lock).steps() == 3);
    CHECK(shrink(test, interface, counter(123'456)).rows ==
          std::vector{row_of(interface, {0}), row_of(interface, {1, 1}, 123'456)});
}

TEST_CASE("300,000 noisy rows that a counter needs become one", "[slow]") {
    const Interface interface = keypad();
    auto random = seeded(3);
    Test test{"t", {row_of(interface, {0})}};
    for (int i = 0; i < 300'000; ++i) test.append(row_of(interface, {1, 1, random(), random()}));
    CHECK(shrink(test, interface, counter(300'000)).rows ==
          std::vector{row_of(interface, {0}), row_of(interface, {1, 1}, 300'000)});
}

TEST_CASE("a port that cannot be quiet holds its value") {
    const Interface interface = interface_with({{"a", 8}}, {});
    const auto three_set = [](const Test& test) -> std::optional<std::uint64_t> {
        const bool all_set = std::ranges::all_of(test.rows, [](const Row& row) { return row.inputs.any(); });
        return all_set && test.steps() >= 3 ? std::optional<std::uint64_t>(2) : std::nullopt;
    };
    const Test test{"t", {row_of(interface, {7}), row_of(interface, {8}), row_of(interface, {9}, 2)}};
    CHECK(shrink(test, interface, three_set).rows == std::vector{row_of(interface, {7}, 3)});
}

TEST_CASE("shrinking keeps within its budget, and gives the same failing test each time") {
    const Interface interface = keypad();
    const Test test = noisy_test(interface, 4, 1000);
    for (const ShrinkBudget budget : {ShrinkBudget{0, 0}, {7, 1'000'000}, {1'000'000, 20'000}}) {
        ShrinkBudget used{0, 0};
        const auto counted = [&](const Test& candidate) {
            ++used.calls;
            used.steps += candidate.steps();
            return counter(300)(candidate);
        };
        const Test shrunk = shrink(test, interface, counted, budget);
        CHECK(used.calls <= budget.calls + 1);
        CHECK(used.steps <= budget.steps + test.steps());
        CHECK(counter(300)(shrunk) == shrunk.steps() - 1);
        CHECK(shrunk == shrink(test, interface, counter(300), budget));
    }
}

TEST_CASE("shrinking copes with the edges") {
    Interface interface = keypad();
    const auto at_once = [](const Test&) { return std::optional<std::uint64_t>(0); };

    SECTION("a test that passes is left alone") {
        const Test test = noisy_test(interface, 5, 10);
        CHECK(shrink(test, interface, counter(99)) == test);
    }
    SECTION("a failure inside the opening reset keeps all of it") {
        interface.reset_steps = 4;
        CHECK(shrink(noisy_test(interface, 5, 10), interface, at_once).rows == std::vector{row_of(interface, {0}, 4)});
    }
    SECTION("a test with no opening reset gains none, and keeps a step") {
        const Test test{"t", {row_of(interface, {1, 1, 1, 1}, 9)}};
        CHECK(shrink(test, interface, at_once).rows == std::vector{row_of(interface, {1})});
    }
    SECTION("a design may have no inputs") {
        interface = interface_with({}, {{"y"}});
        CHECK(shrink({"t", {row_of(interface, {}, 9)}}, interface, at_once).steps() == 1);
    }
}
