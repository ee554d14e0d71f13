#include "host/generate/classes/partition.hpp"

#include <functional>
#include <map>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/classes/members.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::string_view two_numbers = R"(
module pair(input [3:0] a, input signed [3:0] b, output y);
  assign y = a < 4 && b < 0 || a == 9;
endmodule
)";

Design load(std::string_view source, std::vector<Predicate> predicates) {
    const Workspace work;
    return load_design({.files = {work.write("design.sv", source)}, .predicates = std::move(predicates)});
}

Predicate proposition(std::string name, std::string text, std::string parent = {}) {
    return {Predicate::Role::proposition, std::move(text), {}, std::move(name), std::move(parent)};
}

/// One fact, as SystemVerilog and as C++.
struct Fact {
    std::string text;
    std::function<bool(int a, int b)> holds;
};

Fact random_fact(Random& random) {
    const int n = static_cast<int>(random.below(16));
    switch (random.below(5)) {
        case 0:
            return {fmt::format("a < {}", n), [n](int a, int) { return a < n; }};
        case 1:
            return {fmt::format("b >= {}", n - 8), [n](int, int b) { return b >= n - 8; }};
        case 2:
            return {fmt::format("a & 4'd{}", n), [n](int a, int) { return (a & n) != 0; }};
        case 3:
            return {fmt::format("int'(a) + b == {}", n), [n](int a, int b) { return a + b == n; }};
        default:
            return {fmt::format("a inside {{{}, [2:3]}}", n), [n](int a, int) { return a == n || a == 2 || a == 3; }};
    }
}

int a_of(std::uint64_t vector) {
    return static_cast<int>(vector % 16);
}

int b_of(std::uint64_t vector) {
    return static_cast<int>((vector / 16) ^ 8U) - 8;
}

}  // namespace

TEST_CASE("classes and their members agree with brute force") {
    const int seed = GENERATE(range(0, 8));
    Random random(seed);
    std::vector<Fact> facts;
    std::vector<std::optional<std::size_t>> parents;
    std::vector<Predicate> predicates;
    for (std::size_t i = 0; i < 6; ++i) {
        facts.push_back(random_fact(random));
        parents.push_back(i > 0 && random.one_in(2) ? std::optional(random.below(i)) : std::nullopt);
        predicates.push_back(
            proposition(fmt::format("p{}", i), facts[i].text, parents[i] ? fmt::format("p{}", *parents[i]) : ""));
    }
    const bool assumes = seed % 2 == 1;
    if (assumes) predicates.push_back({.text = "a != 5 && b != -1"});
    std::map<Truth, std::set<std::uint64_t>> expected;
    for (std::uint64_t vector = 0; vector < 256; ++vector) {
        if (assumes && (a_of(vector) == 5 || b_of(vector) == -1)) continue;
        Truth truth;
        for (std::size_t i = 0; i < facts.size(); ++i)
            truth += parents[i] && truth[*parents[i]] != 'T' ? '-'
                                                             : "FT"[facts[i].holds(a_of(vector), b_of(vector)) ? 1 : 0];
        expected[truth].insert(vector);
    }

    CAPTURE(seed);
    const Design design = load(two_numbers, predicates);
    InputSpace space(design);
    const std::vector<Truth> truths = enumerate_classes(space, {});
    REQUIRE(std::set(truths.begin(), truths.end()).size() == truths.size());
    REQUIRE(truths.size() == expected.size());
    std::vector<Diagnostic> warnings;
    for (const InputClass& found :
         choose_members(space, truths, {.boundaries = true, .random_members = 3}, 1, {}, warnings)) {
        const std::set<std::uint64_t>& all = expected.at(found.truth);
        std::set<std::uint64_t> members;
        for (const Bits& member : found.members) {
            members.insert(member.words()[0]);
            CHECK(all.contains(member.words()[0]));
            CHECK(space.truth_of(member) == found.truth);
        }
        // Along `b`, the ends of the first four ranges.
        const std::uint64_t a = found.members.front().words()[0] % 16;
        const auto at = [&](int b) { return b < -8 || b > 7 ? 256 : a + (static_cast<std::uint64_t>(b & 15) * 16); };
        for (int b = -8, ranges = 0; b < 8 && ranges < 4; ++b) {
            if (!all.contains(at(b))) continue;
            if (!all.contains(at(b - 1)) || !all.contains(at(b + 1))) CHECK(members.contains(at(b)));
            if (!all.contains(at(b + 1))) ++ranges;
        }
    }
}

TEST_CASE("forty propositions give their few hundred classes, and too many are refused") {
    constexpr std::string_view wide = "module wide(input [31:0] a, b, output y); assign y = a == b; endmodule";
    std::vector<Predicate> thresholds;
    std::vector<Predicate> bits;
    for (int i = 0; i < 40; ++i) {
        thresholds.push_back(proposition(fmt::format("p{}", i), fmt::format("{} < {}", "ab"[i % 2], 1000 * (i + 1))));
        bits.push_back(proposition(fmt::format("p{}", i), fmt::format("{}[{}]", "ab"[i % 2], i / 2)));
    }
    const Design ordered = load(wide, thresholds);
    CHECK(enumerate_classes(InputSpace(ordered), {}).size() == 21 * 21);
    const Design independent = load(wide, bits);
    CHECK_THAT(error_from([&] { enumerate_classes(InputSpace(independent), {}); }).what(),
               Diagnoses("[too-many] 16384"));
}

TEST_CASE("with no propositions, the design's own conditions on inputs divide them") {
    const Design design = load(R"(
module m(input clk, rst, input [3:0] a, output logic [3:0] q);
  always_ff @(posedge clk) if (rst) q <= 0; else if (a < 4 && q != 1 || !(a < 4) && a == 9) q <= a;
endmodule)",
                               {});
    const InputSpace space(design);
    REQUIRE(space.propositions().size() == 2);
    CHECK(space.propositions()[1].text == "a == 9");
    CHECK(enumerate_classes(space, {}) == std::vector<Truth>{"FF", "FT", "TF"});
}

TEST_CASE("the user's values stand for the classes that have them") {
    const Design design = load(two_numbers, {proposition("low", "a < 4"), proposition("negative", "b < 0")});
    const InputSpace space(design);
    std::vector<Diagnostic> warnings;
    const ClassOptions options{
        .representatives = {{"a=2"}, {"b=-3"}, {" a = 1, b = 0b0101 "}, {"a=12"}, {"b=6"}, {"a=13"}}};
    const auto classes = choose_members(space, enumerate_classes(space, {}), options, 1, {}, warnings);
    std::map<Truth, std::string> chosen;
    for (const InputClass& each : classes) chosen[each.truth] = each.members.at(0).hex();
    CHECK(chosen == std::map<Truth, std::string>{{"FF", "6c"}, {"FT", "dc"}, {"TF", "51"}, {"TT", "d2"}});
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0].message, ContainsSubstring("a=13"));
}
