#include "host/generate/classes/schedule.hpp"

#include <bit>
#include <cmath>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;

namespace {

/// How many combinations of classes the steps in `mask` see.
std::size_t combinations(const Schedule& schedule, std::size_t classes, unsigned mask) {
    std::set<std::vector<std::size_t>> seen;
    std::vector<std::size_t> steps(schedule.length());
    for (std::uint64_t sequence = 0; sequence < schedule.count(); ++sequence) {
        schedule.classes_of(sequence, steps);
        std::vector<std::size_t> part;
        for (std::size_t step = 0; step < steps.size(); ++step) {
            if (steps[step] >= classes) FAIL("there is no such class");
            if (((mask >> step) & 1U) != 0) part.push_back(steps[step]);
        }
        seen.insert(part);
    }
    return seen.size();
}

}  // namespace

TEST_CASE("without a strength, every sequence comes once") {
    const Schedule schedule(5, 4, 0);
    CHECK(schedule.count() == 625);
    CHECK(combinations(schedule, 5, 0b1111) == 625);
}

TEST_CASE("any steps of a covering array, as many as its strength, see every combination") {
    const std::size_t classes = GENERATE(1, 2, 4, 6, 7);
    const std::size_t length = GENERATE(2, 5, 9);
    const int strength = GENERATE(1, 2, 3);
    CAPTURE(classes, length, strength);
    const Schedule schedule(classes, length, strength);
    CHECK(static_cast<double>(schedule.count()) <= std::pow(classes, length));
    for (unsigned mask = 1; mask < 1U << length; ++mask) {
        if (std::popcount(mask) != std::min(strength, static_cast<int>(length))) continue;
        REQUIRE(static_cast<double>(combinations(schedule, classes, mask)) == std::pow(classes, std::popcount(mask)));
    }
}

TEST_CASE("an absurd count is refused, and a strength makes it small") {
    CHECK_THAT(testing::error_from([] { Schedule(54, 10, 0); }).what(), testing::Diagnoses("[too-many] --strength"));
    CHECK_THAT(testing::error_from([] { Schedule(54, 10'000, 0); }).what(),
               testing::Diagnoses("[too-many] --strength"));
    CHECK_THAT(testing::error_from([] { Schedule(54, 10, 9); }).what(),
               testing::Diagnoses("[too-many] lower --strength"));
    CHECK_THAT(testing::error_from([] { Schedule(3, 5000, 3); }).what(), testing::Diagnoses("[too-many] sets"));
    CHECK(Schedule(54, 10, 2).count() == 59 * 59);
}
