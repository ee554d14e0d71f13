#include "host/engine/prove/lemmas.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/prove/correspondence.hpp"
#include "host/engine/prove/inductive.hpp"
#include "host/engine/prove/mining.hpp"
#include "host/engine/prove/pdr.hpp"
#include "host/engine/prove/trim.hpp"
#include "tests/host/engine/counters.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::uint64_t ample_work = 1'000'000'000'000;

/// Its latches hold their values until a rare condition loads them, so that its states lie at some depth. Its goals are
/// cubes of latches.
struct SlowGraph : RandomGraph {
    explicit SlowGraph(std::uint64_t seed) : RandomGraph(seed, 2, 8) {
        Random random(seed);
        const auto any_latch = [&] { return random.pick(aig.latches()).value ^ random.one_in(2); };
        for (const Aig::Latch latch : aig.latches()) {
            const Lit loads = aig.all(Word{any_latch(), random.pick(aig.inputs()) ^ random.one_in(2)});
            if (!random.one_in(4))
                aig.set_next(latch.value, aig.choose(loads, aig.differ(any_latch(), latch.next), latch.value));
        }
        while (goals.size() < 12)
            goals.push_back(aig.all(Word{any_latch(), any_latch(), any_latch(), random.pick(lits)}));
    }
    Word goals;
};

/// By brute force: whether the clauses hold at power-up, and after each step from a state in which they all do.
bool is_inductive(const Aig& aig, const std::vector<Clause>& clauses) {
    const auto hold = [&](std::uint64_t state, std::uint64_t inputs) {
        return std::ranges::all_of(clauses, [&](const Clause& clause) {
            return std::ranges::any_of(clause, [&](Lit lit) { return interpret(aig, lit, state, inputs); });
        });
    };
    std::vector<bool> always_hold(std::size_t{1} << aig.latches().size(), true);
    std::set<std::uint64_t> entered{first_state(aig)};
    for (std::uint64_t state = 0; state < always_hold.size(); ++state) {
        for (std::uint64_t inputs = 0; inputs >> aig.inputs().size() == 0; ++inputs) {
            if (hold(state, inputs)) {
                entered.insert(next_state(aig, state, inputs));
            } else {
                always_hold[state] = false;
            }
        }
    }
    return std::ranges::all_of(entered, [&](std::uint64_t state) { return always_hold[state]; });
}

bool is_proved(const Lemmas::Attempt& attempt, Lit goal) {
    return std::ranges::binary_search(attempt.by_induction, goal) || std::ranges::binary_search(attempt.by_pdr, goal);
}

/// Two pointers that go round a queue, and a count of its words.
struct Queue {
    explicit Queue(std::size_t width)
        : in(add_register(aig, width)), out(add_register(aig, width)), level(add_register(aig, width)) {
        const Lit pushes = aig.both(aig.add_input(), !level.back());
        const Lit pops = aig.both(aig.add_input(), aig.any(level));
        set_next(aig, in, chosen(aig, pushes, plus(aig, in, 1), in));
        set_next(aig, out, chosen(aig, pops, plus(aig, out, 1), out));
        const Word raised = chosen(aig, pushes, plus(aig, level, 1), level);
        set_next(aig, level, chosen(aig, pops, plus(aig, raised, ~std::uint64_t{0}), raised));
    }
    Aig aig;
    Word in;
    Word out;
    Word level;
};

}  // namespace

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
        Budget budget(ample_work, {});
        const std::vector<Clause> inductive =
            inductive_part(graph.aig, no_merges(graph.aig), {}, candidates, budget).value();
        CHECK(is_inductive(graph.aig, inductive));
        for (const Clause& clause : inductive) {
            const Lit broken = !graph.aig.any(clause);
            CHECK_FALSE(is_reachable(graph.aig, broken));
            ++kept;
        }
    }
    CHECK(kept > 300);
}

TEST_CASE("latches are merged only if they agree in every reachable state, though the samples are few") {
    std::size_t merged = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        SlowGraph graph(seed);
        const Merges plain = no_merges(graph.aig);
        Budget budget(ample_work, {});
        Samples samples(graph.aig);
        samples.focus(plain, {}, budget);
        // It is stopped a few times first.
        std::vector<std::uint32_t> apart;
        std::optional<Merges> found;
        for (std::uint64_t work = 100'000; !found; work *= 2) {
            Budget part = budget.part(work);
            found = equal_latches(graph.aig, plain, samples, apart, part);
        }
        const Merges& merges = *found;
        std::vector<Clause> clauses;
        for (std::size_t i = 0; i < plain.size(); ++i) {
            if (merges[i] != plain[i]) clauses.insert(clauses.end(), {{plain[i], !merges[i]}, {!plain[i], merges[i]}});
        }
        CHECK(is_inductive(graph.aig, clauses));
        merged += clauses.size() / 2;
    }
    CHECK(merged > 50);
}

TEST_CASE("PDR agrees with brute force from power-up alone, however often it is stopped") {
    std::set<Answer> answers;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const SlowGraph graph(seed);
        for (const Lit goal : graph.goals) {
            CAPTURE(seed, goal.code());
            Budget budget(ample_work, {});
            Samples samples(graph.aig);
            samples.focus({goal}, {goal}, budget);
            Frames frames;
            std::vector<Clause> facts;
            Answer answer = Answer::unknown;
            for (std::uint64_t work = 200'000; answer == Answer::unknown; work += work / 2) {
                REQUIRE(work < ample_work);
                Budget part = budget.part(work);
                const PdrResult result =
                    reach_by_pdr(graph.aig, goal, no_merges(graph.aig), facts, samples, frames, part);
                facts.insert(facts.end(), result.clauses.begin(), result.clauses.end());
                answer = result.answer;
            }
            REQUIRE(answer == (is_reachable(graph.aig, goal) ? Answer::yes : Answer::no));
            if (answer == Answer::yes) CHECK(interpret(graph.aig, goal, samples.witnesses().at(goal)).back());
            if (answer == Answer::no) CHECK(trim_invariant(graph.aig, facts, 1, Word{goal}, {}) == Answer::no);
            answers.insert(answer);
        }
    }
    CHECK(answers.size() == 2);
}

TEST_CASE("lemmas settle every goal of a random graph rightly, and are inductive together") {
    std::size_t by_pdr = 0;
    for (std::uint64_t seed = 100; seed < 140; ++seed) {
        CAPTURE(seed);
        const SlowGraph graph(seed);
        Lemmas lemmas(graph.aig, {});
        // The second call has other goals, and mines invariants.
        for (const int effort : {0, 2}) {
            const Word goals = effort == 0 ? Word(graph.goals.begin(), graph.goals.begin() + 4) : graph.goals;
            const Lemmas::Attempt attempt = lemmas.prove(goals, effort);
            for (std::size_t i = 0; i < attempt.reached.size(); ++i)
                CHECK(interpret(graph.aig, attempt.reached[i], attempt.witnesses[i]).back());
            for (const Lit goal : goals) {
                const bool reachable = is_reachable(graph.aig, goal);
                CHECK(std::ranges::binary_search(attempt.reached, goal) == reachable);
                CHECK(is_proved(attempt, goal) == !reachable);
                CHECK(lemmas.rules_out(goal) == !reachable);
            }
            by_pdr += attempt.by_pdr.size();
        }
        CHECK(is_inductive(graph.aig, lemmas.clauses()));
    }
    CHECK(by_pdr > 10);
}

TEST_CASE("a goal that is too deep to settle does not hold up a proof, and is not ruled out") {
    Aig aig;
    const Lit go = aig.add_input();
    const Word age = add_register(aig, 30);
    set_next(aig, age, plus(aig, age, 1));
    const Lit is_old = aig.all(age);
    const Word phase = add_register(aig, 8);
    const Lit wraps = equal(aig, phase, constant_word(150, 8));
    set_next(aig, phase, chosen(aig, go, chosen(aig, wraps, constant_word(0, 8), plus(aig, phase, 1)), phase));
    const Word goals{is_old, equal(aig, phase, constant_word(200, 8))};

    std::vector<Sequence> runs(1);
    runs[0].append(Bits(1, 1), 151);
    Lemmas lemmas(aig, {});
    const Lemmas::Attempt attempt = lemmas.prove(goals, 0, runs);
    CHECK(attempt.by_pdr == Word{goals[1]});
    CHECK(attempt.reached.empty());
    CHECK_FALSE(lemmas.rules_out(is_old));
}

TEST_CASE("PDR goes on from the end of a long run to a key that random steps miss") {
    Aig aig;
    Word key(30);
    for (Lit& bit : key) bit = aig.add_input();
    const Word count = add_register(aig, 12);
    const Lit is_due = equal(aig, count, constant_word(3000, 12));
    set_next(aig, count, chosen(aig, is_due, count, plus(aig, count, 1)));
    Lit opens = is_due;
    for (const Lit stage : add_register(aig, 3))
        aig.set_next(stage, aig.both(std::exchange(opens, stage),
                                     equal(aig, key, constant_word(0x2bad'c0de + stage.code(), 30))));
    std::vector<Sequence> runs(1);
    runs[0].append(Bits(30), 3000);

    const Lemmas::Attempt attempt = Lemmas(aig, {}).prove(Word{opens}, 0, runs);
    REQUIRE(attempt.reached == Word{opens});
    CHECK(interpret(aig, opens, attempt.witnesses[0]).back());
}

TEST_CASE("mining finds that a queue's level is the difference of its pointers") {
    Queue queue(12);
    Aig& aig = queue.aig;
    const Word goals{aig.both(equal(aig, queue.in, queue.out), aig.any(queue.level))};
    Budget budget(ample_work, {});
    Samples samples(aig);
    samples.focus(goals, goals, budget);
    samples.play({}, budget);
    const Merges merges = no_merges(aig);
    std::vector<Clause> clauses =
        inductive_part(aig, merges, {}, mine_words(aig, merges, samples, budget), budget).value();
    CHECK(trim_invariant(aig, clauses, 1, goals, {}) == Answer::no);
    CHECK(is_proved(Lemmas(aig, {}).prove(goals, 1), goals[0]));
}

TEST_CASE("a suggestion is learnt only if it is inductive, and then proves goals at once") {
    Queue queue(10);
    Aig& aig = queue.aig;
    const Lit adds_up = equal(aig, sum(aig, queue.out, queue.level), queue.in);
    const Word goals{aig.both(equal(aig, queue.in, queue.out), aig.any(queue.level))};
    Lemmas lemmas(aig, {});
    lemmas.suggest({{adds_up}, {!queue.level.back()}});
    CHECK(lemmas.clauses() == std::vector<Clause>{{adds_up}});
    CHECK(lemmas.prove(goals, 0).by_induction == goals);
}
