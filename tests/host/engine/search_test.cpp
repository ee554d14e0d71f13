#include "host/engine/search/search.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/search/compact.hpp"
#include "tests/host/engine/counters.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

InputShape one_port(std::size_t width) {
    return {{.inputs = {{"in", width}}}};
}

std::vector<Lit> latches_of(const Aig& aig) {
    std::vector<Lit> lits;
    for (const Aig::Latch& latch : aig.latches()) lits.push_back(latch.value);
    return lits;
}

bool reaches(const Aig& aig, const Sequence& sequence, Lit goal) {
    return std::ranges::count(interpret(aig, goal, sequence), true) != 0;
}

struct Sought {
    Sought(const Aig& aig, const Word& goals, SearchSettings settings)
        : search(aig, one_port(aig.inputs().size()), {}, settings) {
        for (const Lit goal : goals) search.add({goal, goal});
        search.run([](std::string_view) {});
    }
    Search search;
};

/// An alarm that rings after `limit` steps without its one input.
Lit add_watchdog(Aig& aig, std::uint64_t limit) {
    const Lit kick = aig.add_input();
    const Word count = add_register(aig, 40);
    set_next(aig, count, chosen(aig, kick, constant_word(0, 40), plus(aig, count, 1)));
    return equal(aig, count, constant_word(limit, 40));
}

}  // namespace

TEST_CASE("the search settles every goal of a random graph rightly, and compaction keeps only what is needed") {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
        CAPTURE(seed);
        const RandomGraph graph(seed, 2, 5);
        Search search(graph.aig, one_port(2), latches_of(graph.aig),
                      {.seed = seed, .deadline = Deadline(Deadline::Seconds(600))});
        for (const Lit lit : graph.lits) search.add({lit, lit});
        search.run([](std::string_view) {});

        std::vector<Witnessed> reached;
        for (GoalId id = 0; id < graph.lits.size(); ++id) {
            const bool reachable = is_reachable(graph.aig, graph.lits[id]);
            REQUIRE((reachable ? search.status(id) == GoalStatus::reached : is_impossible(search.status(id))));
            if (!reachable) continue;
            reached.emplace_back(graph.lits[id], search.witness(id));
            CHECK(interpret(graph.aig, graph.lits[id], search.witness(id)).back());
        }

        // A deadline that has passed may make the suite longer, but never incomplete or redundant.
        for (const Deadline deadline : {Deadline(), Deadline(Deadline::Seconds(0))}) {
            const std::vector<Sequence> suite = compact(graph.aig, reached, seed, deadline);
            std::set<const Sequence*> needed;
            for (const Witnessed& goal : reached) {
                const auto serves = [&](const Sequence& test) { return reaches(graph.aig, test, goal.goal); };
                const auto count = std::ranges::count_if(suite, serves);
                REQUIRE(count > 0);
                if (count == 1) needed.insert(&*std::ranges::find_if(suite, serves));
            }
            CHECK(needed.size() == suite.size());
        }
    }
}

TEST_CASE("a key that must enter a pipeline just before a long wait ends is found") {
    Aig aig;
    Word key(24);
    for (Lit& bit : key) bit = aig.add_input();
    const Word count = add_register(aig, 12);
    const Word incremented = sum(aig, count, constant_word(1, count.size()));
    for (std::size_t i = 0; i < count.size(); ++i) aig.set_next(count[i], incremented[i]);
    Lit delayed = equal(aig, key, constant_word(0xa5c396, key.size()));
    for (const Lit stage : add_register(aig, 2)) aig.set_next(stage, std::exchange(delayed, stage));
    const Lit pulse = aig.add_latch(false);
    aig.set_next(pulse, delayed);
    const Lit timeout = equal(aig, count, constant_word(3000, count.size()));
    const Lit goal = aig.both(aig.both(timeout, delayed), !pulse);

    Search search(aig, one_port(key.size()), latches_of(aig), {.deadline = Deadline(Deadline::Seconds(600))});
    search.add({timeout, timeout});
    const GoalId id = search.add({goal, goal});
    search.run([](std::string_view) {});
    REQUIRE(search.status(id) == GoalStatus::reached);
    const std::vector<Sequence> suite = compact(aig, {{goal, search.witness(id)}}, 1, {});
    CHECK(suite.at(0).steps() == 3001);
}

TEST_CASE("a goal that only an unknown bit can reach is neither reached nor impossible") {
    Aig aig;
    const Lit driven = aig.add_input();
    const Lit stored = aig.add_latch(false);
    aig.set_next(stored, aig.add_input());
    Search search(aig, one_port(1), {}, {.deadline = Deadline(Deadline::Seconds(600))});
    const GoalId id = search.add({never, aig.both(driven, stored)});
    search.run([](std::string_view) {});
    CHECK(search.status(id) == GoalStatus::needs_unknown);
}

TEST_CASE("a wait of millions of steps takes little effort, and its test is no longer than the wait") {
    Aig aig;
    const Lit alarm = add_watchdog(aig, 12'345'678);
    const Sought sought(aig, {alarm}, {.most_effort = 1, .only_simulates = true});
    REQUIRE(sought.search.status(0) == GoalStatus::reached);
    const std::vector<Sequence> suite = compact(aig, {{alarm, sought.search.witness(0)}}, 1, {});
    REQUIRE(suite.size() == 1);
    CHECK(suite[0].steps() == 12'345'679);
}

TEST_CASE("a goal that is too far away for a test stays open, and its distance is known") {
    Aig aig;
    const Lit alarm = add_watchdog(aig, 50'000'000'000);
    const Sought sought(aig, {alarm}, {.most_effort = 1, .only_simulates = true});
    CHECK(sought.search.status(0) == GoalStatus::open);
    CHECK(sought.search.distance(0) == 50'000'000'001);
}

TEST_CASE("the fuzzer fills a queue that random runs keep emptying") {
    Aig aig;
    Word command(4);
    for (Lit& bit : command) bit = aig.add_input();
    // It takes a word when command 5 is followed by 9, and is emptied by any command with its top two bits set.
    const Lit armed = aig.add_latch(false);
    aig.set_next(armed, equal(aig, command, constant_word(5, 4)));
    const Word level = add_register(aig, 7);
    const Lit takes = aig.both(armed, equal(aig, command, constant_word(9, 4)));
    set_next(aig, level,
             chosen(aig, aig.both(command[2], command[3]), constant_word(0, 7),
                    chosen(aig, takes, plus(aig, level, 1), level)));
    const Lit full = equal(aig, level, constant_word(100, 7));
    const Sought sought(aig, {full}, {.most_effort = 1, .only_simulates = true});
    REQUIRE(sought.search.status(0) == GoalStatus::reached);

    int words = 0;
    int before = 0;
    std::uint64_t last = 0;
    const Sequence witness = sought.search.witness(0);
    for (std::uint64_t step = 0; step < witness.steps(); ++step) {
        const std::uint64_t now = witness.slice(step, step + 1).holds()[0].inputs.words()[0];
        before = std::exchange(words, now >= 12 ? 0 : words + (last == 5 && now == 9 ? 1 : 0));
        last = now;
    }
    CHECK(before % 128 == 100);
}

TEST_CASE("the number of jobs does not change a witness") {
    Aig aig;
    const Lit alarm = add_watchdog(aig, 70'000);
    Word key(30);
    for (Lit& bit : key) bit = aig.add_input();
    const Lit goal = aig.both(alarm, equal(aig, key, constant_word(0x2bad'c0de, key.size())));
    const Sequence alone = Sought(aig, {goal, alarm}, {.jobs = 1, .most_effort = 2}).search.witness(0);
    const Sequence together = Sought(aig, {goal, alarm}, {.jobs = 2, .most_effort = 2}).search.witness(0);
    CHECK(alone.steps() > 70'000);
    CHECK(std::ranges::equal(alone.holds(), together.holds(), [](const auto& left, const auto& right) {
        return left.steps == right.steps && left.inputs == right.inputs;
    }));
}

TEST_CASE("following many leads at once finds what playing each in turn finds") {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
        CAPTURE(seed);
        const RandomGraph graph(seed, 6, 8);
        Random random(seed);
        std::vector<Sequence> leads(150);
        for (std::size_t i = 0; i < leads.size(); ++i) {
            // Later leads have more to give, so that some finds come in later batches.
            for (std::size_t step = 0; step <= i % 3; ++step) leads[i].append(Bits(6, random.below(1 + (i / 2))));
        }
        Search search(graph.aig, one_port(6), latches_of(graph.aig), {});
        for (const Lit lit : graph.lits) search.add({lit, lit});
        search.follow(leads);
        for (GoalId id = 0; id < graph.lits.size(); ++id) {
            const Lit goal = graph.lits[id];
            const auto first =
                std::ranges::find_if(leads, [&](const Sequence& lead) { return reaches(graph.aig, lead, goal); });
            REQUIRE((search.status(id) == GoalStatus::reached) == (first != leads.end()));
            if (first == leads.end()) continue;
            const Sequence witness = search.witness(id);
            CHECK(interpret(graph.aig, goal, witness).back());
            CHECK(witness.holds().front().inputs == first->holds().front().inputs);
        }
    }
}
