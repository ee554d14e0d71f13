#include <catch2/matchers/catch_matchers_string.hpp>
#include <hilt/catch2.hpp>

#include "tests/library/fixture.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using Catch::Matchers::ContainsSubstring;
using fixture::message_of;

namespace {

/// The low 32 bits of the total.
Model total_model(const Design& design) {
    return Model(design, [total = std::uint32_t{0}](Step& step) mutable {
        step.expect("total", masked(total, 0xffff'ffffU));
        if (step["add"]) total += static_cast<std::uint32_t>(step["value"].slice(0, 32).number());
        if (!step["rst_n"]) total = 0;
    });
}

std::string text_of(const auto& printable) {
    return Catch::Detail::stringify(printable);
}

}  // namespace

TEST_CASE("a design comes from a file or words or a project") {
    const Design design(fixture::accumulator());
    CHECK(design.top() == "accumulator");
    REQUIRE(design.inputs().size() == 4);
    CHECK((design.inputs()[0].is_reset && design.inputs()[2].width == 70 && design.outputs()[1].is_signed));
    CHECK(Test(design).steps() == 1);
    CHECK(Test(Design{fixture::accumulator(), "--reset-steps", "3"}).steps() == 3);
    CHECK(Test(Design(fixture::file("hilt.toml", "design = ['accumulator.sv']\nreset-steps = 2\n"))).steps() == 2);

    CHECK_THAT(message_of([] { Design("missing.sv"); }), testing::Diagnoses("[no-file] 'missing.sv'"));
    CHECK_THAT(message_of([] { Design(fixture::file("bad.sv", "module m(;\n")); }), ContainsSubstring("bad.sv:1:"));
    CHECK_THAT(message_of([&] { Target(design, {"-G", "BUG=1"}); }), testing::Diagnoses("[misuse] 'parameter'"));
}

TEST_CASE("a test is built step by step") {
    const Design design(fixture::accumulator());
    Test test(design, "t");
    test.step({{"add", true}, {"level", -128}}).expect({{"age", masked(6, 3)}}).repeat(2);
    const Test start = test;
    test.step({{"level", 200U}}).repeat(3).expect({{"negated", 56}}).reset().step({{"value", std::bitset<70>().set()}});
    CHECK(start.steps() == 3);
    CHECK_THAT(text_of(test), ContainsSubstring("t,,2,1,1,0x000000000000000000,0x80,x,x,x,0bxx10,\n"
                                                "t,,2,1,1,0x000000000000000000,0xc8,x,x,x,x,\n"
                                                "t,,1,1,1,0x000000000000000000,0xc8,x,0x38,x,x,\n"
                                                "t,,1,0,1,0x000000000000000000,0xc8,x,x,x,x,\n"
                                                "t,,1,1,1,0x3fffffffffffffffff,0xc8,x,x,x,x,\n"));
    CHECK(test.input(3, "level").signed_number() == -56);
    CHECK(test.input(7, "value") == -1);

    const auto stepping = [&](const PortValue& input) { return message_of([&] { test.step({input}); }); };
    CHECK_THAT(stepping({"vaule", 1}), ContainsSubstring("did you mean 'value'"));
    CHECK_THAT(stepping({"total", 1}), ContainsSubstring("it is an output"));
    CHECK_THAT(stepping({"clk", 1}), ContainsSubstring("it is a clock"));
    CHECK_THAT(stepping({"add", 2}), ContainsSubstring("2 does not fit") && ContainsSubstring("!= 0"));
    CHECK_THAT(stepping({"level", 128}), ContainsSubstring("128 does not fit"));
    CHECK_THAT(stepping({"level", -129}), ContainsSubstring("-129 does not fit"));
    CHECK(Test::without_reset(design).step({{"level", "0b1x"}}).step().input(1, "level").text().ends_with("1x"));
    CHECK_THAT(stepping({"level", "ten"}), ContainsSubstring("'ten' for port 'level' is not a value"));
    CHECK_THAT(message_of([&] { test.expect({{"age", 1}, {"age", 2}}); }), testing::Diagnoses("[misuse] 0x1 and 0x2"));
    CHECK_THAT(message_of([&] { Test::without_reset(design).repeat(2); }), ContainsSubstring("has no steps"));
    CHECK(test.steps() == 8);

    const std::string file = fixture::file("vectors.csv", "");
    write_vectors({test, start}, file);
    const std::vector<Test> read = read_vectors(design, file);
    REQUIRE(read.size() == 2);
    CHECK(text_of(read[0]) == text_of(test));
    CHECK(read[1].name() == "t_2");
}

TEST_CASE("responses have any width and never show an unknown bit") {
    const Design design(fixture::accumulator());
    const Target target(design);
    const Test test = Test(design).step({{"add", 1}, {"value", "0x1_0000_0000_0000_0001"}, {"level", 3}}).repeat(4);
    const Response response = target.run(test);
    CHECK_THAT(response, has_output("total", "0x3_0000_0000_0000_0003") && has_output(1, "total", 0));
    CHECK_THAT(response, !has_output("total", 3));
    CHECK(response.last("total").slice(64, 6).number() == 3);
    CHECK(response.last("negated").signed_number() == -3);
    CHECK(response.at(1, "negated") == response.at(2, "negated"));
    CHECK_THAT(message_of([&] { (void)response.last("total").number(); }), testing::Diagnoses("[misuse] 64 bits"));
    CHECK_THAT(message_of([&] { (void)response.at(5, "total"); }), testing::Diagnoses("[misuse] 0 to 4"));

    const Value half = response.last("half");
    CHECK(half.text() == "0bxx10");
    CHECK(half == "0bxx10");
    CHECK(half != masked(1, 3));
    CHECK_THROWS_AS(half == 2, Error);
    CHECK_THROWS_AS(half != 9, Error);
    CHECK_THROWS_AS(half == "x", Error);
    CHECK_THROWS_AS(half.number(), Error);
    CHECK_THROWS_AS(Literal(half), Error);

    CHECK_THAT(response, !passes());
    CHECK_THAT(std::vector<Response>(), !passes());
    CHECK_THAT(response, !matches(Model(design, [](Step&) {})));
    const Verdict of_unknown = judge(target.run(Test(test).expect({{"half", "0b00xx"}})));
    CHECK_THAT(of_unknown.text(),
               ContainsSubstring("'half' is 0bxx10") && ContainsSubstring("the unknown value comes"));
    CHECK_FALSE(of_unknown.passed());
    const Verdict of_known = judge(target.run(Test(test).expect({{"half", "0bxx10"}})));
    CHECK(of_known.passed());
    CHECK(of_known.unchecked_outputs == std::vector<std::string>{"total", "negated", "half", "age"});
    CHECK_THAT(judge(target.run(Test(test).expect({{"total", response.last("total")}}))).text(),
               ContainsSubstring("not fully checked: 'negated', 'half', 'age'"));
}

TEST_CASE("each kind of oracle catches a planted bug", "[slow]") {
    const std::string model_file = fixture::file("model.cpp", R"(#include "hilt_model.hpp"
struct Total {
    unsigned total = 0;
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        out.total = total;
        if (in.add) total += in.value == 5 ? 5 : 1;
    }
};
HILT_MODEL(Total);
)");
    const Design design(fixture::accumulator());
    const Target good(design);
    const Target bad(Design{fixture::accumulator(), "-G", "BUG=1", "--model", model_file});
    const Test test = Test(design, "five").step({{"add", 1}, {"value", 1}}).repeat(9).step({{"value", 5}}).step();
    const Test checked = Test(test).expect({{"total", 14}});

    CHECK_THAT(good.run(checked), passes() && matches(total_model(design)) && matches(Model(design, model_file)));
    CHECK_THAT(good.run(random_tests(design, 10, 50, 7)), matches(total_model(design)));
    CHECK(judge(bad.run(test)).mismatches.at(0).text.ends_with("by the model"));
    CHECK(judge(bad.run(checked)).mismatches.at(0).text ==
          "test 'five', step 11: 'total' is 0x000000000000000009, expected 0x00000000000000000e by the test");

    const Verdict verdict = judge(bad.run(test), total_model(design));
    CHECK(verdict.mismatches.at(0).actual.slice(0, 32) == 9);
    CHECK(verdict.shrunk.value().steps() == 3);
    CHECK_THAT(good.run(verdict.shrunk.value()), passes());
    const auto matcher = matches(total_model(design));
    CHECK_FALSE(matcher.match(bad.run(test)));
    CHECK_THAT(matcher.describe(), ContainsSubstring("failed: 1 mismatch\ntest 'five', step 11"));

    const Model typo(design, [](Step& step) { step.expect("totl", 0); });
    CHECK_THAT(message_of([&] { (void)judge(good.run(test), typo); }),
               ContainsSubstring("test 'five', step 0") && ContainsSubstring("did you mean 'total'"));
    const Design other(fixture::file("other.sv", "module other(input a, output b); assign b = a; endmodule\n"));
    CHECK_THAT(message_of([&] { (void)good.run(Test(other).step()); }), ContainsSubstring("ports are not those"));
}

TEST_CASE("coverage counts what these tests measured") {
    const Design design(fixture::file("logic.sv", R"(
module logic_only(input a, b, output y, z);
  assign y = a && b;
  assign z = a || !a;
endmodule
)"));
    const Target target(design);
    // Of y: 2 conditions and 2 branches. Of z: the true branch. Its 2 conditions and its false branch are unreachable.
    const Coverage full = target.measure(mcdc_tests(design));
    CHECK((std::vector{full.covered, full.unreachable, full.unknown}) == std::vector<std::uint64_t>{5, 3, 0});
    CHECK_THAT(full, reaches_closure(100) && reaches_coverage(62.5) && !reaches_coverage(62.6));

    const Coverage part = target.measure({Test(design).step({{"a", 1}}).step({{"b", 1}})});
    CHECK((std::vector{part.covered, part.unreachable, part.unknown}) == std::vector<std::uint64_t>{4, 3, 1});
    CHECK_THAT(part, !reaches_closure(100));
    CHECK_THAT(part.holes.at(0), ContainsSubstring("logic.sv:3:14: unknown: condition 'a'"));
    CHECK(target.measure({}).covered == 0);
    CHECK_THAT(Coverage(), !reaches_closure(1));
}

TEST_CASE("under the observable criterion a pair counts only if it reaches an output that is checked", "[slow]") {
    const std::string file = fixture::file("gated.sv", R"(
module gated(input a, b, input [1:0] mask, output [1:0] y);
  wire both = a && b;
  assign y = mask & {1'b0, both};
endmodule
)");
    const Design design{file, "--criterion", "observable"};
    const Target target(design);
    const auto pairs_with = [](const Design& of, int mask) {
        return Test(of).step({{"a", 1}, {"b", 1}, {"mask", mask}}).step({{"a", 0}}).step({{"a", 1}, {"b", 0}});
    };
    CHECK(target.measure({pairs_with(design, 1)}).unknown == 0);
    CHECK(target.measure({pairs_with(design, 2)}).unknown == 2);
    CHECK(target.measure({pairs_with(design, 1).expect({{"y", 0}})}).unknown == 2);
    CHECK_THAT(target.measure(mcdc_tests(design)), reaches_coverage(100));

    const Design masking(file);
    CHECK(Target(masking).measure({pairs_with(masking, 2)}).unknown == 0);
}

TEST_CASE("a test without the inferred reset covers what was proved under it", "[slow]") {
    const Design design(fixture::file("early.sv", R"(
module early(input clk, rst, output logic seen);
  logic was_reset = 0, ran = 0;
  always_ff @(posedge clk) begin
    {ran, was_reset} <= {1'b1, rst ? 1'b1 : was_reset};
    if (rst) seen <= 0;
    else if (ran && !was_reset) seen <= 1;
  end
endmodule
)"));
    const Target target(design);
    CHECK(target.measure(mcdc_tests(design)).unreachable == 3);
    CHECK(target.measure({Test::without_reset(design).step({{"rst", 0}}).repeat(2)}).unreachable == 0);
}

TEST_CASE("a board that stays open gives each test its results from power-up", "[slow]") {
    if (fixture::passed_on_virtual_board()) return;
    const Design design(fixture::file("ticks.sv", R"(
module ticks(input clk, rst, run, show, output logic [3:0] count, output [3:0] age);
  logic [3:0] steps = 4'd5;
  always_ff @(posedge clk) steps <= steps + 4'd1;
  always_ff @(posedge clk) if (rst) count <= 0; else if (run) count <= count + 4'd1;
  assign age = steps & {4{show}};
endmodule
)"));
    const Target board(design, {"--target", "board", "--board", fixture::virtual_board_name(), "--probes"});
    CHECK(board.kind() == "board");
    const Test counting = Test(design).step({{"run", 1}}).repeat(4).expect({{"count", 3}});
    CHECK_THAT(board.run(counting), passes());

    // Before its reset, the second run shows what the first left.
    const Response again = board.run(counting);
    CHECK_THAT(again, passes());
    CHECK_FALSE(again.at(0, "count").known());
    CHECK_THAT(board.run(Test(counting).step({{"show", 1}})), has_output("age", 10));
    CHECK_THAT(board.run(Test(counting).step().expect({{"count", 9}})), !passes());

    const Coverage coverage = board.measure(mcdc_tests(design));
    CHECK_THAT(coverage, reaches_coverage(100));
    CHECK(coverage.measured_on == "board");
}

TEST_CASE("classes give their representatives and sequences and states") {
    const Design design{fixture::accumulator(),   "--proposition", "adds: add",        "--proposition",
                        "low if adds: level < 0", "--state",       "five: total == 5", "--assume",
                        "$past(add) -> !add"};
    const Classes classes(design);
    REQUIRE(classes.size() == 3);
    CHECK(classes.truth(2) == "TT");
    CHECK(Test(design).step(classes.representative(2)).input(1, "level").signed_number() < 0);
    CHECK_THAT(message_of([&] { return classes.truth(3); }), testing::Diagnoses("[misuse] class 3"));

    // Of the 27 sequences, these have no two additions in a row.
    std::vector<Test> tests;
    classes.for_each_sequence(3, [&](const Test& test) { tests.push_back(test); });
    CHECK(tests.size() == 1 + (3 * 2) + 4);
    for (const Test& test : classes.state_tests()) tests.push_back(test);
    CHECK(tests.size() == 11 + 3);
    CHECK_THAT(Target(design).run(tests), matches(total_model(design)));
}
