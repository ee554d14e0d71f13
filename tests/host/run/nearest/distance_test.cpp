#include "host/run/nearest/distance.hpp"

#include <algorithm>
#include <bit>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"

namespace hilt::nearest {
namespace {

/// Each condition occurs once, unless the tree `shares`.
Tree random_tree(std::uint32_t conditions, bool shares, Random& random) {
    using enum Tree::Op;
    Tree tree;
    std::vector<std::uint32_t> loose;
    loose.reserve(conditions + 1);
    for (std::uint32_t i = 0; i < conditions; ++i) loose.push_back(tree.add({condition, i}));
    if (shares) loose.push_back(random.pick(loose));
    const auto take = [&] {
        std::swap(loose[random.below(loose.size())], loose.back());
        const std::uint32_t node = loose.back();
        loose.pop_back();
        return random.one_in(3) ? tree.add({negation, node}) : node;
    };
    while (loose.size() > 1) {
        const Tree::Node node{random.pick(std::array{conjunction, disjunction, exclusion}), take(), take()};
        loose.push_back(tree.add(node));
    }
    return tree;
}

bool meets(const Tree& tree, const Bits& values, const Demand& demand) {
    return tree.outcome(values) == demand.outcome && (!demand.condition || (values[*demand.condition] == demand.value &&
                                                                            tree.deciding(values)[*demand.condition]));
}

std::uint32_t fewest_changes(const Tree& tree, const Bits& values, const Demand& demand) {
    std::uint32_t fewest = Distances::far;
    for (std::uint32_t flips = 0; flips < 1U << values.width(); ++flips) {
        if (meets(tree, values ^ Bits(values.width(), flips), demand))
            fewest = std::min(fewest, static_cast<std::uint32_t>(std::popcount(flips)));
    }
    return fewest;
}

TEST_CASE("what an evaluation lacks is enough, whatever its unknown bits are, and brute force finds no less") {
    Random random(1);
    for (int round = 0; round < 3000; ++round) {
        CAPTURE(round);
        const auto width = static_cast<std::uint32_t>(1 + random.below(6));
        const Tree tree = random_tree(width, random.one_in(4), random);
        const Bits care = random.one_in(3) ? Bits(width, random.word()) : Bits::ones(width);
        const Masked seen{Bits(width, random.word()) & care, care};
        Demand demand{random.one_in(2)};
        if (random.one_in(2))
            demand = {demand.outcome, static_cast<std::uint32_t>(random.below(width)), random.one_in(2)};
        Distances distances(tree, Distances::Prices(width, {1, 1}));
        distances.take(seen);
        const std::optional<std::vector<Lack>> lacks = distances.lacks(demand);
        if (!tree.is_shared() && care.all()) {
            const std::uint32_t fewest = fewest_changes(tree, seen.value, demand);
            REQUIRE(distances.to(demand) == fewest);
            REQUIRE((lacks ? lacks->size() : Distances::far) == fewest);
        }
        if (!lacks) continue;
        Bits mended = seen.value | (Bits(width, random.word()) & ~care);
        for (const Lack& lack : *lacks) {
            REQUIRE(lack.is_unknown == !care[lack.condition]);
            if (lack.value) mended.set(lack.condition, *lack.value);
        }
        REQUIRE(meets(tree, mended, demand));
    }
}

}  // namespace
}  // namespace hilt::nearest
