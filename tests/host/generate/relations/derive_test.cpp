#include <catch2/generators/catch_generators.hpp>

#include "tests/host/generate/relations/fixture.hpp"

namespace hilt::relations {
namespace {

using Word = const std::string&;

std::string letters(std::string text) {
    std::erase(text, '"');
    return text;
}

std::string sorted(std::string text) {
    std::ranges::sort(text);
    return text;
}

}  // namespace

TEST_CASE("follow-up words are derived in either direction, and plain string code agrees with them") {
    struct Row {
        std::string precondition;
        bool (*agrees)(Word, Word);
    };
    const Row row = GENERATE(values<Row>({
        {"W(w1)->add('b') == W(w2)", [](Word a, Word b) { return a + "b" == b; }},
        {"W(w1) == W(w2)->add('b')", [](Word a, Word b) { return a == b + "b"; }},
        {"W(w2)->remove(0) == W(w1)", [](Word a, Word b) { return a == b.substr(1); }},
        {"W(w2)->remove(W(w2)->size() - 1) == W(w1)", [](Word a, Word b) { return a + b.back() == b; }},
        {"W(w1)->equals(W(w2)->reverse()->prepend('c'))",
         [](Word a, Word b) { return a == "c" + std::string(b.rbegin(), b.rend()); }},
        {"W(w2)->subList(2, W(w1)->size() + 2) == W(w1)", [](Word a, Word b) { return a == b.substr(2, a.size()); }},
        {"W(w1)->addAll(W(w1)) == W(w2)", [](Word a, Word b) { return a + a == b; }},
        {"W(w1)->shuffle() == W(w2)", [](Word a, Word b) { return sorted(a) == sorted(b); }},
        {"W(w2)->size() == 2 * W(w1)->size() + 30", [](Word a, Word b) { return b.size() == (2 * a.size()) + 30; }},
        {"Counted(w1) == Counted(w2) and W(w2)->size() > W(w1)->size()",
         [](Word a, Word b) {
             return std::ranges::count(a, 'a') == std::ranges::count(b, 'a') && b.size() > a.size();
         }},
        {"W(w2)->count('c') == W(w1)->count('c') + 1",
         [](Word a, Word b) { return std::ranges::count(b, 'c') == std::ranges::count(a, 'c') + 1; }},
        {"W(w1)->get(9) == 'c' and (W(w2)->last() <> W(w1)->last() or false)",
         [](Word a, Word b) { return a.at(9) == 'c' && a.back() != b.back(); }},
    }));
    CAPTURE(row.precondition);
    Counting counting;
    const Outcome outcome = counting.outcome_of(row.precondition + " implies R(x, w1) or not R(x, w1) or R(x, w2)");
    CHECK(outcome.checked - outcome.identical >= 30);
    for (const Case& each : outcome.examples)
        CHECK(row.agrees(letters(counting.text_of(each, "w1")), letters(counting.text_of(each, "w2"))));
}

TEST_CASE("follow-up automata are derived from sets of final states") {
    const std::string relation = GENERATE(
        "Other(x1) == Final(x2) implies R(x1, w) <> R(x2, w)", "Other(x2) == Final(x1) implies R(x1, w) xor R(x2, w)",
        "Final(x2)->includesAll(Final(x1)) implies not R(x1, w) or R(x2, w)",
        "Final(x1)->includesAll(Final(x2)) implies R(x1, w) or not R(x2, w)",
        "Final(x1)->including('q2') == Final(x2) implies R(x2, w) == (Counted(w)->size() % 2 == 0)",
        "Final(x2)->size() == Final(x1)->size() + 3 implies R(x2, w)");
    CAPTURE(relation);
    const Outcome outcome = Counting().outcome_of(relation);
    CHECK(outcome.checked - outcome.identical >= 100);
    CHECK(outcome.violations == 0);
}

TEST_CASE("a violation is shrunk, and still meets its precondition") {
    Counting counting;
    const Outcome outcome =
        counting.outcome_of("W(w1)->size() > 6 and W(w1)->add('a') == W(w2) implies R(x, w1) or not R(x, w2)");
    REQUIRE(outcome.shrunk);
    CHECK(outcome.violations < outcome.checked);
    CHECK(counting.text_of(*outcome.shrunk, "w1") == "aaaaaaa");
    CHECK(counting.text_of(*outcome.shrunk, "w2") == "aaaaaaaa");
}

TEST_CASE("a relation that tests nothing is vacuous") {
    const std::string precondition = GENERATE("W(w1)->size() < 0", "W(w1) == W(w2)", "(w1) == (w2)",
                                              "Final(x)->isEmpty()", "W(w1)->isEmpty() and not (W(w1)->last() == 'a')");
    CAPTURE(precondition);
    CHECK(Counting().outcome_of(precondition + " implies R(x, w1) == R(x, w2)").is_vacuous());
}

TEST_CASE("an undefined expectation is a violation") {
    Counting counting;
    const Outcome outcome =
        counting.outcome_of("true implies W(w)->last() <> 'a' or W(w)->last() == 'a' or not R(x, w)");
    REQUIRE(outcome.violations == 1);
    CHECK_FALSE(outcome.shrunk->holds.has_value());
}

}  // namespace hilt::relations
