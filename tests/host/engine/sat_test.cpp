#include "host/engine/prove/sat.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/words.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::size_t free_bits = 5;

void add_mixed_gate(Aig& aig, Random& random) {
    Word lits(3);
    for (Lit& lit : lits)
        lit = Lit::of(1 + static_cast<std::uint32_t>(random.below(aig.size() - 1))) ^ random.one_in(2);
    if (random.one_in(3)) {
        aig.choose(lits[0], lits[1], lits[2]);
    } else if (random.one_in(2)) {
        aig.differ(lits[0], lits[1]);
    } else {
        aig.all(lits);
    }
}

}  // namespace

TEST_CASE("SAT agrees with brute force on a growing graph, and knows the value of each gate behind a question") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Aig aig;
        while (aig.inputs().size() < free_bits) aig.add_input();
        Sat sat(aig, {});
        for (int question = 0; question < 12; ++question) {
            for (int i = 0; i < 2; ++i) add_mixed_gate(aig, random);
            const Word asked{Lit::of(aig.size() - 1) ^ random.one_in(2),
                             Lit::from_code(static_cast<std::uint32_t>(random.below(2ULL * aig.size())))};
            bool is_possible = false;
            for (std::uint64_t inputs = 0; inputs >> free_bits == 0; ++inputs)
                is_possible |= std::ranges::all_of(asked, [&](Lit lit) { return interpret(aig, lit, 0, inputs); });
            REQUIRE(sat.solve(asked, Sat::no_limit) == (is_possible ? Answer::yes : Answer::no));
            if (!is_possible) continue;

            std::uint64_t inputs = 0;
            for (std::size_t i = 0; i < free_bits; ++i) inputs |= sat.value(aig.inputs()[i]) ? 1U << i : 0U;
            const std::vector<bool> behind = aig.cone(asked);
            for (std::uint32_t node = 0; node < aig.size(); ++node) {
                const Lit lit = Lit::of(node) ^ random.one_in(2);
                if (behind[node]) REQUIRE(sat.value(lit) == interpret(aig, lit, 0, inputs));
            }
        }
    }
}
