#include "host/engine/prove/lemmas.hpp"

#include <catch2/catch_test_macros.hpp>

#include "host/engine/prove/inductive.hpp"
#include "tests/host/engine/counters.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("of random clauses, only those that no reachable state breaks are kept") {
    std::size_t kept = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        RandomGraph graph(seed, 2, 6);
        Random random(seed);
        std::vector<Clause> candidates(30);
        for (Clause& clause : candidates) {
            while (clause.size() < 3) clause.push_back(random.pick(graph.aig.latches()).value ^ random.one_in(2));
        }
        for (const Clause& clause : inductive_part(graph.aig, candidates, always, {})) {
            const Lit broken = !graph.aig.any(clause);
            CHECK_FALSE(is_reachable(graph.aig, broken));
            ++kept;
        }
    }
    CHECK(kept > 300);
}

TEST_CASE("what PDR finds for a group is kept though another of its goals is too deep to settle") {
    Aig aig;
    const Lit go = aig.add_input();
    const Word digit = add_register(aig, 4);
    const Lit wraps = equal(aig, digit, constant_word(9, 4));
    set_next(aig, digit, chosen(aig, go, chosen(aig, wraps, constant_word(0, 4), plus(aig, digit, 1)), digit));
    const Word age = add_register(aig, 20);
    set_next(aig, age, plus(aig, age, 1));
    const std::vector<Word> group{{equal(aig, digit, constant_word(13, 4)), aig.all(age)}};

    Lemmas lemmas(aig, {});
    REQUIRE(lemmas.sweep(group[0], 1, Deadline::Seconds(600)));
    REQUIRE_FALSE(lemmas.rules_out(group[0][0]));
    CHECK(lemmas.attempt(group, {.frames = 30, .conflicts = 100'000})[0].reached.empty());
    CHECK(lemmas.rules_out(group[0][0]));
    CHECK_FALSE(lemmas.rules_out(group[0][1]));
}

TEST_CASE("lemmas rule out no goal that can be reached, however the goals were grouped") {
    for (std::uint64_t seed = 100; seed < 112; ++seed) {
        CAPTURE(seed);
        const RandomGraph graph(seed, 2, 7);
        Lemmas lemmas(graph.aig, {});
        lemmas.sweep(graph.lits, 1, Deadline::Seconds(600));
        std::vector<Word> groups(2);
        for (const Lit lit : graph.lits) groups[is_reachable(graph.aig, lit) ? 0 : 1].push_back(lit);
        const std::vector<Lemmas::Attempt> attempts = lemmas.attempt(groups, {.frames = 200, .conflicts = 100'000});
        REQUIRE_FALSE(attempts[0].reached.empty());
        CHECK(interpret(graph.aig, attempts[0].reached[0], attempts[0].witness) !=
              std::vector<bool>(attempts[0].witness.steps()));
        for (const Lit lit : groups[0]) CHECK_FALSE(lemmas.rules_out(lit));
        for (const Lit lit : groups[1]) CHECK(lemmas.rules_out(lit));
    }
}
