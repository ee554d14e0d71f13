#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <hilt/hilt.hpp>

#include "tests/library/fixture.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

/// With BUG=1, bit 3 is lost in decoding. `maybe` is never known.
hilt::Design coder(std::vector<std::string> words = {}) {
    words.insert(words.begin(), fixture::file("coder.sv", R"(module coder #(parameter BUG = 0) (
    input clk, rst, decode, input [7:0] value, output logic [7:0] result, output maybe);
    always_ff @(posedge clk)
        if (rst) result <= 0;
        else result <= decode ? (value - 8'd16) & (BUG ? 8'hf7 : 8'hff) : value + 8'd16;
    assign maybe = 1'bx;
endmodule
)"));
    return hilt::Design(words);
}

hilt::Relation round_trip(const hilt::Design& design) {
    return {"round trip",
            [design](const hilt::Response& source) -> std::optional<hilt::Test> {
                const std::uint64_t step = source.test().steps() - 2;
                if (source.test().input(step, "decode") || source.test().input(step, "rst")) return std::nullopt;
                return hilt::Test(design).step({{"decode", 1}, {"value", source.last("result")}}).step();
            },
            [](const hilt::Response& source, const hilt::Response& follow_up) {
                return follow_up.last("result") == source.test().input(source.test().steps() - 2, "value");
            }};
}

hilt::RelationVerdict verdict_on(const hilt::Design& design, const hilt::Relation& relation) {
    return hilt::check(hilt::Target(design), relation, hilt::random_tests(design, 100, 10));
}

}  // namespace

TEST_CASE("a relation in C++ holds, and a planted bug is caught and shrunk") {
    const hilt::Design good = coder();
    const hilt::RelationVerdict held = verdict_on(good, round_trip(good));
    CHECK(held.passed());
    CHECK((held.checked > 10 && held.checked < 100));

    const hilt::Design bad = coder({"-G", "BUG=1"});
    const hilt::RelationVerdict violated = verdict_on(bad, round_trip(bad));
    CHECK_FALSE(violated.passed());
    REQUIRE(violated.shrunk);
    CHECK(violated.shrunk->source.test().steps() == 3);
    CHECK(violated.shrunk->source.test().input(1, "value") == 8);
    CHECK_THAT(violated.text(), ContainsSubstring("was violated") && ContainsSubstring("follow-up,"));
}

TEST_CASE("a relation in C++ does not pass on no cases, on copies, or on unknown bits") {
    const hilt::Design encoder = coder({"--assume", "!decode"});
    CHECK_THAT(verdict_on(encoder, round_trip(encoder)).text(), ContainsSubstring("vacuous: no source"));

    hilt::Relation copy{
        "copy", [](const hilt::Response& source) { return source.test(); },
        [](const hilt::Response& a, const hilt::Response& b) { return a.last("result") == b.last("result"); }};
    CHECK_FALSE(verdict_on(coder(), copy).passed());
    copy.holds = [](const hilt::Response& a, const hilt::Response& b) { return a.last("maybe") == b.last("maybe"); };
    CHECK_THAT(fixture::message_of([&] { verdict_on(coder(), copy); }), ContainsSubstring("unknown"));
}

TEST_CASE("a relation in C++ does not pass if no outputs would violate it") {
    const hilt::Design design = coder();
    const hilt::Target target(design);
    const std::vector<hilt::Test> sources = hilt::random_tests(design, 20, 10);
    hilt::Relation relation = round_trip(design);
    relation.holds = [](const hilt::Response& a, const hilt::Response&) {
        return a.last("result") == a.last("result");
    };
    const hilt::RelationVerdict blind = hilt::check(target, relation, sources);
    CHECK_FALSE(blind.passed());
    CHECK_THAT(blind.text(), ContainsSubstring("vacuous: no other outputs"));

    // Only one value of the output would violate this.
    relation.holds = [](const hilt::Response& source, const hilt::Response& follow_up) {
        return follow_up.last("result") != 77 || source.test().input(source.test().steps() - 2, "value") == 77;
    };
    CHECK(hilt::check(target, relation, sources).passed());
}
