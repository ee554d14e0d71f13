#include "host/engine/search.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/compact.hpp"
#include "host/engine/words.hpp"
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

Word add_register(Aig& aig, std::size_t width) {
    Word word(width);
    for (Lit& bit : word) bit = aig.add_latch(false);
    return word;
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
            reached.push_back({graph.lits[id], search.witness(id)});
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
