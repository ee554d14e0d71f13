#include <catch2/matchers/catch_matchers_string.hpp>
#include <hilt/catch2.hpp>
#include <hilt/v1/circuit.hpp>

#include "tests/library/fixture.hpp"

using namespace hilt;
using Catch::Matchers::ContainsSubstring;
using fixture::message_of;

namespace {

Circuit debouncer() {
    Circuit circuit("debouncer");
    const Net raw = circuit.input("raw");
    const Net count = circuit.latch("count", NetType::uint8, 0);
    const Net full = (count >= 3).named("full");
    circuit.set_next(count, ite(raw, ite(full, count, count + 1), 0));
    circuit.output("stable", raw && full);
    return circuit;
}

}  // namespace

TEST_CASE("a built circuit is a design, and its interpreter is the model") {
    Circuit press("press");
    const Net left = press.instance("left", debouncer(), {{"raw", press.input("left")}}).at("stable");
    const Net service = press.input("service");
    const Net x = press.input("x", NetType::int8);
    const Net y = press.input("y", NetType::int8);
    const Net run = left || service;
    press.output("run", run);
    press.decision("may_run", run, {left, service});
    press.output("logic", iff(implies(service, x < y), (x <= y) ^ !(x > y)) == (x != y));
    press.output("sum", (-x + y * 3 - x / y).cast(NetType::int16) * press.constant(NetType::int16, 100));
    press.output("rest", x % y);
    CHECK_THAT(press.verilog(), ContainsSubstring("wire left_full = left_count >= 8'd3;"));

    const Design design = press.design();
    const Target target(design, {"--jobs", "1"});
    Test test(design);
    test.step({{"left", true}, {"x", -7}, {"y", 2}}).repeat(3).expect({{"run", false}});
    test.step({{"left", true}}).expect({{"run", true}, {"sum", 1600}, {"rest", 1}, {"logic_", false}});
    CHECK(judge(target.run(test)).passed());

    // These expect nothing themselves.
    const std::vector<Test> tests = mcdc_tests(design);
    CHECK(judge(target.run(tests)).passed());
    const Coverage coverage = target.measure(tests);
    CHECK(coverage.covered == 4);
    CHECK(coverage.unknown + coverage.unreachable == 0);
}

TEST_CASE("a circuit refuses what cannot be right, where it is written") {
    Circuit circuit("c");
    const Net a = circuit.input("a");
    const Net n = circuit.input("n", NetType::uint8);
    CHECK_THAT(message_of([&] { circuit.output("y", a && n); }),
               ContainsSubstring("must be bool, but input 'n' is uint8"));
    CHECK_THAT(message_of([&] { circuit.output("y", n + 256); }), ContainsSubstring("256 does not fit uint8"));
    CHECK_THAT(message_of([&] { circuit.output("y", a + a); }), ContainsSubstring("it needs numbers"));
    CHECK_THAT(message_of([&] { circuit.assertion("p", n); }), ContainsSubstring("circuit_test.cpp:"));
    CHECK_THAT(message_of([&] { circuit.input("a"); }), ContainsSubstring("there is one already"));
    CHECK_THAT(message_of([&] { circuit.set_next(a, a); }), ContainsSubstring("it is not a latch"));
    CHECK_THAT(message_of([&] { circuit.output("y", Circuit("d").input("b")); }), ContainsSubstring("another circuit"));
    CHECK_THAT(message_of([&] { circuit.decision("d", a && n > 1, {n}); }),
               ContainsSubstring("not one of its conditions"));
    CHECK_THAT(message_of([&] { circuit.instance("i", debouncer(), {}); }), ContainsSubstring("'raw' is not wired"));
    CHECK_THAT(message_of([&] { circuit.instance("i", debouncer(), {{"row", a}}); }),
               ContainsSubstring("no input 'row'"));
    circuit.latch("open", NetType::boolean, false);
    CHECK_THAT(message_of([&] { circuit.output(circuit.verilog(), a); }),
               ContainsSubstring("latch 'open': it has no next value"));
}
