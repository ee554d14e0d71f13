#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <hilt/catch2.hpp>

#include "tests/library/fixture.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

/// `a` counts its pulses, and `b` copies the count when it falls. So it starts high. With BUG, it copies too early.
std::string relay() {
    return fixture::file("relay.sv", R"(
module relay #(parameter BUG = 0) (input a, b, rst, add, output logic [3:0] count, copy, output high);
  always_ff @(posedge a) count <= rst ? 4'd0 : count + 4'(add);
  always_ff @(negedge b) copy <= rst ? 4'd0 : count + 4'(BUG != 0 && add);
  assign high = b;
endmodule
)");
}

/// With LEVEL, an output reads the clock.
std::string tally() {
    return fixture::file("tally.sv", R"(
module tally #(parameter LEVEL = 0) (input clk, rst, add, output logic [3:0] count, output low);
  always_ff @(posedge clk) count <= rst ? 4'd0 : count + 4'(add);
  if (LEVEL == 0) assign low = 1'b1;
  else assign low = ~clk;
endmodule
)");
}

}  // namespace

TEST_CASE("steps say what ticks, and a clocked model sees it", "[slow]") {
    const hilt::Design design{relay(), "--clock", "a", "--clock", "b"};
    REQUIRE(design.clocks().size() == 2);
    CHECK(std::pair(design.clocks()[0].is_toggled, design.clocks()[1].is_toggled) == std::pair(false, true));
    hilt::Test test(design);
    const std::uint64_t first = test.steps();
    test.step({{"add", 1}}, "a").repeat(3);
    test.step({}, "b").expect({{"count", 3}, {"copy", 0}, {"high", 1}});
    test.step({}, "a b-").repeat(2).expect({{"count", 4}, {"copy", 3}, {"high", 0}});
    test.step({}, "-").expect({{"count", 5}, {"copy", 3}, {"high", 1}});
    const hilt::Target target(design);
    const hilt::Response response = target.run(test);
    CHECK_THAT(response, hilt::passes());
    CHECK(response.at(first + 5, "high") == 0);
    CHECK((test.ticks(first, "a") && !test.ticks(first, "b")));
    CHECK(std::vector{test.clocks(0), test.clocks(first + 3), test.clocks(first + 5), test.clocks(first + 6)} ==
          std::vector<std::string>{"a b", "b", "a b+", "-"});

    const hilt::Model model = hilt::Model::clocked(design, [count = 0, copy = 0](hilt::Step& step) mutable {
        step.expect("count", count);
        step.expect("copy", copy);
        step.expect("high", step.clock("b").level);
        if (step.clock("b").falls) copy = step["rst"] ? 0 : count;
        if (step.clock("a").rises) count = step["rst"] ? 0 : (count + (step["add"] ? 1 : 0)) % 16;
    });
    const std::vector<hilt::Test> suite = hilt::random_tests(design, 20, 40);
    CHECK_THAT(target.run(suite), hilt::matches(model));
    const hilt::Target wrong(hilt::Design{relay(), "--clock", "a", "--clock", "b", "-G", "BUG=1"});
    const hilt::Verdict verdict = hilt::judge(wrong.run(suite), model);
    REQUIRE(verdict.shrunk);
    CHECK_FALSE(hilt::judge(wrong.run(*verdict.shrunk)).passed());
    CHECK_THAT(target.run(*verdict.shrunk), hilt::passes());

    CHECK_THAT(fixture::message_of([&] { hilt::Model(design, [](hilt::Step&) {}); }),
               ContainsSubstring("Model::clocked"));
    CHECK_THAT(fixture::message_of([&] { test.step({}, "c"); }), ContainsSubstring("[no-such-clock]"));
    CHECK_THAT(fixture::message_of([&] { (void)target.run(test.step({}, "b+")); }),
               ContainsSubstring("[edge-against-level]"));
}

TEST_CASE("a step that says nothing follows the declared periods") {
    const hilt::Design design{relay(), "--clock", "a:1", "--clock", "b:4"};
    CHECK(design.clocks().at(1).period == 4);
    hilt::Test test = hilt::Test::without_reset(design);
    test.step().repeat(1001);
    CHECK(std::vector{test.clocks(0), test.clocks(1), test.clocks(2), test.clocks(1000)} ==
          std::vector<std::string>{"a b+", "a", "a b-", "a b+"});
    CHECK_THAT(fixture::message_of([&] { (void)test.step({}, "a b-").clocks(0); }),
               ContainsSubstring("step 1001") && ContainsSubstring("[tick-against-periods]"));
}

TEST_CASE("a step stays a cycle on a design that reads its one clock", "[slow]") {
    const hilt::Design plain(tally());
    const hilt::Design design{tally(), "-G", "LEVEL=1"};
    const hilt::Target target(design);
    hilt::Test test(GENERATE(false, true) ? plain : design);
    test.step({{"add", 1}}).expect({{"low", 1}}).repeat(3).step().expect({{"count", 3}});
    CHECK(test.steps() == 5);
    const hilt::Response response = target.run(test);
    CHECK_THAT(response, hilt::passes());
    CHECK((response.at(2, "count") == 1 && response.last("count") == 3));

    const hilt::Model model(plain, [count = 0](hilt::Step& step) mutable {
        step.expect("count", count);
        step.expect("low", 1);
        count = step["rst"] ? 0 : (count + (step["add"] ? 1 : 0)) % 16;
    });
    CHECK(hilt::judge(response, model).compared_bits == 4 * 5);
    for (const hilt::Response& each : target.run(hilt::random_tests(design, 10, 30))) {
        CHECK(hilt::judge(each, model).passed());
        CHECK(each.last("low") == 1);
    }

    const std::string file = fixture::file("tally.csv", "");
    hilt::write_vectors({hilt::Test(design).step({{"add", 1}}).repeat(3).expect({{"count", 9}})}, file);
    const hilt::Verdict verdict = hilt::judge(target.run(hilt::read_vectors(design, file).at(0)));
    CHECK(verdict.mismatches.at(0).step == 3);
}
