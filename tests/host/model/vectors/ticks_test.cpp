#include "host/model/vectors/ticks.hpp"

#include <algorithm>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/vectors/reader.hpp"
#include "host/model/vectors/stored_test.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

/// An input `d`, an output `q`, and a rest bit for each of these clocks, or one for all that have a period.
Interface clocked_by(std::vector<Clock> clocks) {
    std::size_t next = 1;
    std::optional<std::size_t> shared;
    for (Clock& clock : clocks) {
        if (clock.period != 0 && !shared) shared = next++;
        clock.rest = clock.period != 0 ? *shared : next++;
    }
    return {.top = "m", .inputs = {{"d"}}, .outputs = {{"q"}}, .clocks = std::move(clocks)};
}

/// `a` is toggled and `b` is pulsed. So are `f` and `s`, of which the first is twice as fast.
Interface four_clocks() {
    return clocked_by(
        {{.name = "a", .is_toggled = true}, {"b"}, {.name = "f", .period = 1}, {.name = "s", .period = 2}});
}

std::vector<Test> tests_in(const std::string& text, const Interface& interface) {
    const Workspace work;
    return read_vectors(work.write("v.csv", text), interface).tests;
}

/// What ticks in each step, and any value that it expects.
std::string steps_in(const std::string& text, const Interface& interface) {
    const Clocking clocking(interface);
    std::vector<std::string> steps;
    for (const Test& test : tests_in(text, interface)) {
        Ticker ticker(clocking);
        for (const Row& row : test.rows) {
            for (std::uint64_t i = 0; i < row.repeat; ++i) {
                const ClockSet ticks = ticker.ticks(row.inputs.words());
                steps.push_back(vectors::ticks_text(clocking, ticker.levels(), ticks) +
                                (row.expected.care.any() ? "=" + to_text(row.expected) : ""));
                ticker.advance(ticks);
            }
        }
    }
    return fmt::to_string(fmt::join(steps, "|"));
}

}  // namespace

TEST_CASE("the column of clocks lists pulses, edges, periods or nothing") {
    const auto [rows, steps] = GENERATE(table<std::string, std::string>({
        {"t,1,a+ b,0,1\nt,1,-,0,\nt,1,'-,0,\nt,1,a-,0,\n", "a+ b=1|-|-|a-"},
        {"t,3,a+,0,1\nt,2,a-,0,\n", "a+=1|a-=1|a+=1|a-|a+"},
        {"t,2,a b,0,1\nt,2,a b,0,0\nt,1,b,0,1\n", "a+ b=1|a-|a+ b=1|a-|a+ b=0|a-|a+ b=0|a-|b=1"},
        {"t,2,a,0,\nt,2,a,0,\nt,1,a+,0,\nt,1,a,0,1\n", "a+|a-|a+|a-|a+|a-|a+|a-|a+|a-=1|a+"},
        {"t,1,b,0,\nt,2,,0,1\n", "b|a+ b f s=1|a-|a+ b f=1|a-"},
        {"t,1,f s,0,\nt,1,b,0,\nt,1,f,0,\nt,3,* b,0,\n", "f s|b|f|b f s|b f|b f s"},
        {"t,1,a+ f s,0,\nu,1,a+ f s,0,\n", "a+ f s|a+ f s"},
        {"t,1,\"B, A +\",0,\n", "a+ b"},
    }));
    CAPTURE(rows);
    CHECK(steps_in("test,repeat,clocks,d,q\n" + rows, four_clocks()) == steps);
}

TEST_CASE("a file without that column gives a toggled clock a cycle in each row") {
    const Interface interface = clocked_by({{.name = "clk", .is_toggled = true}});
    CHECK(steps_in("repeat,d,q\n1,0,0\n2,1,1\n1,1,\n", interface) == "clk+=0|clk-|clk+=1|clk-|clk+=1|clk-|clk+|clk-");
    CHECK(write_vectors(tests_in("repeat,d\n20000000,1\n", interface), interface) ==
          "test,requirement,repeat,clocks,d,q,origin\nt0,,40000000,clk+,1,x,\n");
}

TEST_CASE("ticks that cannot be are refused at their cell") {
    const auto [row, expected] = GENERATE(table<std::string, std::string>({
        {"1, c", "[no-such-clock] :3:6: error | 'c' | 'a b f s'"},
        {"1,d", "[no-such-clock] 'd'"},
        {"1,- b", "[no-such-clock] '-'"},
        {"1,\",\"", "[no-such-clock] ','"},
        {"1,a-", "[edge-against-level] :3:5: error | 'a+'"},
        {"2,a+\n0,1,  a-", "[edge-against-level] :4:7: error"},
        {"1,b+", "[edge-of-pulsed-clock] :3:5: error | 'b'"},
        {"1,a+ a-", "[duplicate] :3:5: error | 'a'"},
        {"1,* s", "[duplicate] 's'"},
        {"1,f", "[tick-against-periods] :3:5: error | 'f s' tick here"},
        {"9000,f s", "[tick-against-periods] 'f' tick in a later step"},
        {"25000000,a", "[too-many-steps] :3:12: error"},
    }));
    const Error error = error_from([&] { tests_in("d,repeat,clocks\n0,1,b\n0," + row + "\n", four_clocks()); });
    CHECK_THAT(error.what(), Diagnoses(expected));
    CHECK(error.status() == ExitStatus::bad_input);
}

TEST_CASE("neither a clock nor a port takes the place of that column") {
    Interface interface = four_clocks();
    const auto refusal = [&](const std::string& text) -> std::string {
        return error_from([&] { tests_in(text, interface); }).what();
    };
    CHECK_THAT(refusal("d,b\n0,1\n"), Diagnoses("[clock-column] :1:3: error | 'clocks'"));
    interface.outputs = {{"clocks"}};
    CHECK_THAT(refusal("d,clocks\n0,1\n"), Diagnoses("[reserved-column] :1:3: error | 'port.clocks'"));
    CHECK(steps_in("d,clocks,port.clocks\n0,b,1\n", interface) == "b=1");
}

TEST_CASE("that column is written only if some step is no whole pulse of every clock") {
    const Interface interface = clocked_by({{"a"}, {"b"}});
    CHECK(write_vectors(tests_in("clocks,d\na b,0\n,1\n", interface), interface) ==
          "test,requirement,repeat,d,q,origin\nt0,,1,0,x,\nt0,,1,1,x,\n");
    CHECK(write_vectors(tests_in("clocks,d\n,0\nb,1\n-,1\n", interface), interface) ==
          "test,requirement,repeat,clocks,d,q,origin\nt0,,1,a b,0,x,\nt0,,1,b,1,x,\nt0,,1,-,1,x,\n");
}

TEST_CASE("random tests under random clocking read back the same, row for row") {
    const Workspace work;
    for (unsigned seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        std::vector<std::string> names{"a", "A", "a+", "a-", "-", "*", "\\a", "=b", "c,d", "\"e", "#f", "'", "clocks"};
        std::ranges::shuffle(names, random);
        std::vector<Clock> clocks(1 + (random() % 5));
        for (std::size_t i = 0; i < clocks.size(); ++i) {
            const std::uint64_t period = random() % 2 == 0 ? 0 : 1 + (random() % 6);
            clocks[i] = {.name = names[i],
                         .is_toggled = random() % 2 == 0,
                         .period = period,
                         .phase = period == 0 ? 0 : random() % period};
        }
        const Interface interface = clocked_by(clocks);
        std::vector<Test> tests{{"t"}, {"u"}};
        for (Test& test : tests) {
            for (int i = 0; i < 8; ++i) {
                test.rows.push_back({Bits(interface.input_width(), random()), Masked::exactly(Bits(1, random())),
                                     1 + (random() % (i % 2 == 0 ? 3 : 1'000'000))});
            }
        }
        const std::string text = write_vectors(tests, interface);
        CAPTURE(text);
        REQUIRE(read_vectors(work.write("v.csv", text), interface).tests == tests);
    }
}

TEST_CASE("passing many steps at once ends where passing each does") {
    const Clocking clocking(clocked_by({{.name = "a", .is_toggled = true},
                                        {.name = "f", .is_toggled = true, .period = 2},
                                        {.name = "s", .period = 3, .phase = 1}}));
    const Bits inputs(3);
    Ticker slow(clocking);
    for (std::uint64_t steps = 0; steps < 100; ++steps, slow.advance(slow.due())) {
        Ticker quick(clocking);
        vectors::pass_steps(quick, clocking, inputs.words(), steps);
        REQUIRE(std::pair(quick.levels(), quick.due()) == std::pair(slow.levels(), slow.due()));
    }
}

TEST_CASE("an opening stays whole while a slow clock makes it long") {
    Interface interface = clocked_by({{"a"}, {"b"}});
    interface.resets = {{.name = "d", .is_stated = true}};
    std::string text = "clocks,d\n";
    for (int row = 0; row < 5000; ++row) text += "a,1\n";
    const Workspace work;
    const StoredTest test = StoredTests::read(work.write("v.csv", text + "b,1\na,0\n"), interface).tests.at(0);
    CHECK(test.opens_with_reset);
    CHECK(test.opening_steps == 5001);
}

}  // namespace hilt::testing
