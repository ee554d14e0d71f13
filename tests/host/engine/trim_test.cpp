#include "host/engine/prove/trim.hpp"

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/inductive.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a trimmed invariant is inductive by itself, and still rules out its goals") {
    std::size_t before = 0;
    std::size_t after = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        RandomGraph graph(seed, 2, 6);
        Random random(seed);
        std::vector<Clause> clauses(200);
        for (Clause& clause : clauses) {
            while (clause.size() < 2) clause.push_back(random.pick(graph.lits) ^ random.one_in(2));
        }
        Budget budget(1'000'000'000'000, {});
        clauses = inductive_part(graph.aig, no_merges(graph.aig), {}, clauses, budget).value();
        for (const Clause& clause : clauses) CHECK_FALSE(is_reachable(graph.aig, !graph.aig.any(clause)));
        const auto rules_out = [&](Lit goal) {
            Sat sat(graph.aig, {});
            for (const Clause& clause : clauses) sat.require_any(clause);
            return sat.solve(goal, Sat::no_limit) == Answer::no;
        };
        Word goals = graph.lits;
        std::erase_if(goals, [&](Lit goal) { return !rules_out(goal); });
        before += clauses.size();
        REQUIRE(trim_invariant(graph.aig, clauses, 1, goals, {}) == Answer::no);
        after += clauses.size();
        CHECK(inductive_part(graph.aig, no_merges(graph.aig), {}, clauses, budget) == clauses);
        for (const Lit goal : goals) CHECK(rules_out(goal));
    }
    CHECK(after > 20);
    CHECK(after < before / 2);
}

TEST_CASE("clauses that do not make a proof are all kept, and the answer says so") {
    Aig aig;
    const Lit first = aig.add_latch(false);
    const Lit second = aig.add_latch(false);
    aig.set_next(second, first);
    const Word goals{second};
    std::vector<Clause> clauses{{!second}};
    CHECK(trim_invariant(aig, clauses, 1, goals, {}) == Answer::yes);
    clauses.push_back({!first});
    CHECK(trim_invariant(aig, clauses, 1, goals, Deadline(Deadline::Seconds(0))) == Answer::unknown);
    CHECK(clauses.size() == 2);
    CHECK(trim_invariant(aig, clauses, 1, goals, {}) == Answer::no);
    CHECK(clauses.size() == 2);
}
