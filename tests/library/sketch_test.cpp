#include <list>
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <hilt/sketch.hpp>

#include "tests/library/fixture.hpp"
#include "tests/support/diagnoses.hpp"

using Catch::Matchers::ContainsSubstring;
using fixture::message_of;
using hilt::either;
using hilt::sketch;

namespace {

using Path = std::vector<unsigned>;

/// A random tree: how many children the node at `path` has.
unsigned children(unsigned seed, const Path& path) {
    for (const unsigned step : path) seed = seed * 7 + step + 1;
    return path.size() == 5 ? 0 : std::mt19937(seed)() % 5;
}

void list_leaves(unsigned seed, Path& path, std::vector<Path>& leaves) {
    const unsigned count = children(seed, path);
    if (count == 0) leaves.push_back(path);
    for (unsigned child = 0; child < count; ++child) {
        path.push_back(child);
        list_leaves(seed, path, leaves);
        path.pop_back();
    }
}

}  // namespace

TEST_CASE("a sketch runs as nested loops do") {
    std::vector<std::string> looped;
    for (const std::string word : {"a", "b"}) {
        for (const int count : {0, 2, 3}) {
            if (count == 0) looped.push_back(word);
            for (int i = 0; i < count; ++i) looped.push_back(word + std::to_string(i));
        }
    }
    std::vector<std::string> sketched;
    const std::uint64_t runs = sketch([&] {
        const std::string word = either({"a", "b"});
        const int count = either(std::list{0, 2, 3});
        sketched.push_back(count == 0 ? word : word + std::to_string(either(std::views::iota(0, count))));
    });
    CHECK(sketched == looped);
    CHECK(runs == looped.size());
    CHECK(sketch([] {}) == 1);
}

TEST_CASE("a sketch visits each leaf of a random tree once") {
    for (unsigned seed = 0; seed < 30; ++seed) {
        std::vector<Path> expected;
        Path root;
        list_leaves(seed, root, expected);
        std::vector<Path> visited;
        sketch([&] {
            Path path;
            while (const unsigned count = children(seed, path)) path.push_back(either(std::views::iota(0U, count)));
            visited.push_back(path);
        });
        CHECK(visited == expected);
    }
}

TEST_CASE("a sketch inside a sketch has its own choices") {
    std::uint64_t inner = 0;
    CHECK(sketch([&] {
              either({1, 2});
              inner += sketch([] { either({1, 2, 3}); });
              either({1, 2});
          }) == 4);
    CHECK(inner == 12);
}

TEST_CASE("an exception from a sketch lists the choices") {
    struct Opaque {};
    const std::string message = message_of([] {
        sketch([] {
            const int number = either({10, 20, 30});
            either({Opaque(), Opaque()});
            if (number == 20 && either({false, true})) throw std::runtime_error("broken");
        });
    });
    CHECK_THAT(message, ContainsSubstring("broken\nin run 4") && ContainsSubstring("chose 20 (2 of 3)") &&
                            ContainsSubstring("chose (1 of 2)") && ContainsSubstring("chose true (2 of 2)"));
    CHECK(hilt::choices().empty());
}

TEST_CASE("a sketch that is misused says how") {
    const auto failure = [](const std::function<void(int run)>& body) {
        int run = 0;
        return message_of([&] { sketch([&] { body(run++); }); });
    };
    CHECK_THAT(message_of([] { either({1}); }),
               hilt::testing::Diagnoses("[misuse]") && ContainsSubstring("sketch_test.cpp:"));
    CHECK_THAT(failure([](int) { either(std::vector<int>()); }), ContainsSubstring("nothing to choose from"));
    CHECK_THAT(failure([](int run) { either(std::views::iota(0, 2 + run)); }),
               ContainsSubstring("not deterministic") && ContainsSubstring("2 alternatives here, and now to 3"));
    CHECK_THAT(failure([](int run) { either({run, 7}); }), ContainsSubstring("offered 0 here, and now offer 1"));
    CHECK_THAT(failure([](int run) { run == 0 ? either({1, 2}) : 0; }), ContainsSubstring("and now do not"));
    // All calls in one macro have the same place.
    const auto swapping = [](int run) { run == 0 ? either({1, 2}) : either({1, 3}); };
    CHECK_THAT(failure(swapping), ContainsSubstring("and now to this one"));
    CHECK_THAT(failure([](int) { CHECK_THROWS(either<int>({})); }), ContainsSubstring("nothing to choose from"));
    CHECK_THAT(failure([](int) {
                   while (either({true, false})) {
                   }
               }),
               ContainsSubstring("more than 10000 choices"));
}
