// The pair rule and the recorder, against the definitions of MC/DC on random decisions.

#include "host/model/coverage/pairs.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "host/engine/graph/random.hpp"
#include "host/model/coverage/recorder.hpp"

namespace hilt {
namespace {

/// Each operator reads the node before it and a new condition, or one that was read already.
Point random_decision(Random& random) {
    using enum Tree::Op;
    Point point{.conditions = {{}}};
    std::uint32_t root = point.tree.add({condition, 0});
    for (std::uint64_t left = random.below(5); left > 0; --left) {
        if (random.below(4) != 0) point.conditions.emplace_back();
        const std::uint32_t leaf = point.tree.add({condition, static_cast<std::uint32_t>(point.conditions.size() - 1)});
        root = point.tree.add({std::array{conjunction, disjunction, exclusion}.at(random.below(3)), root, leaf});
        if (random.below(3) == 0) root = point.tree.add({negation, root});
    }
    return point;
}

bool is_pair(const Tree& tree, std::size_t index, const Sighting& low, const Sighting& high, Criterion criterion) {
    const auto flipped = [&](Bits values) {
        values.flip(index);
        return values;
    };
    if (low.conditions[index] || !high.conditions[index] || low.outcome == high.outcome) return false;
    if (criterion == Criterion::unique_cause) return flipped(low.conditions) == high.conditions;
    return tree.outcome(flipped(low.conditions)) != low.outcome &&
           tree.outcome(flipped(high.conditions)) != high.outcome;
}

bool covers(const std::vector<Measured>& all, const Tree& tree, Objective objective, Criterion criterion) {
    return std::ranges::any_of(all, [&](const Measured& low) {
        if (!objective.is_condition()) return low.sighting.outcome == objective.branch().outcome;
        return low.is_known && std::ranges::any_of(all, [&](const Measured& high) {
                   return high.is_known && is_pair(tree, objective.index, low.sighting, high.sighting, criterion);
               });
    });
}

}  // namespace

TEST_CASE("the table has each condition, then each branch with the true one first") {
    using enum ObjectiveKind;
    const std::vector<Point> points{{.kind = PointKind::case_arm}, {.conditions = {{"a"}, {"b"}}}};
    const Objectives all = objectives_of(points);
    CHECK(all == Objectives{{condition, 1, 0}, {condition, 1, 1}, {branch, 0, 0}, {branch, 1, 0}, {branch, 1, 1}});
    CHECK(all[3].branch() == Branch{1, true});
    CHECK(source_of(all[1], points).text == "b");
    CHECK(source_of(all[2], points).name == std::string("case arm"));
}

TEST_CASE("what the recorder keeps of any tests covers what all their evaluations do") {
    const std::uint64_t seed = GENERATE(range(0, 300));
    const Criterion criterion = GENERATE(Criterion::masking, Criterion::unique_cause);
    CAPTURE(seed, to_text(criterion));
    Random random(seed);
    const std::vector<Point> points{random_decision(random)};
    const Tree& tree = points[0].tree;
    const std::size_t failed_test = random.below(4);
    Recorder recorder(points, criterion);
    std::vector<Measured> passing;
    for (std::size_t test = 0; test < 3; ++test) {
        for (std::uint64_t step = 0, steps = random.below(12); step < steps; ++step) {
            const std::size_t width = points[0].conditions.size();
            const Bits values(width, random.below(std::uint64_t{1} << width));
            const Measured measured{0, {test, step, 0, values, tree.outcome(values)}, random.below(5) != 0};
            recorder.add(0, measured.sighting, measured.is_known);
            if (test != failed_test) passing.push_back(measured);
        }
    }
    Pairs pairs(points, criterion);
    for (const auto& [point, sighting, is_known] : recorder.take()) {
        if (sighting.test != failed_test) pairs.add(point, sighting, is_known);
    }
    Findings findings;
    explain_the_rest(pairs.holes(), findings, "missed");
    CHECK(pairs.is_complete(0) == findings.empty());
    for (const ObjectiveResult& result : pairs.conclude(findings)) {
        REQUIRE(result.is_covered() == covers(passing, tree, result.objective, criterion));
        if (result.is_covered() && result.objective.is_condition())
            CHECK(is_pair(tree, result.objective.index, result.evidence.at(0), result.evidence.at(1), criterion));
    }
}

}  // namespace hilt
