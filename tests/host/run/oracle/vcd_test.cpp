#include "host/run/oracle/vcd.hpp"

#include <set>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/model/vectors/traces.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

std::string idle_waveform(const Interface& interface) {
    const Test test{"t", {row_of(interface, {}, 2)}};
    const std::size_t width = interface.output_width();
    return to_vcd(interface, test, Trace(width, 2), expected_of(test, width));
}

}  // namespace

TEST_CASE("a waveform shows ports, expected values, steps and mismatches") {
    const Interface interface = clocked(interface_with({{"rst"}}, {{"q", 3}}));
    Test test{"t", {row_of(interface, {1}), row_of(interface, {0})}};
    test.rows[1].expected = {Bits(3, 0b100), Bits(3, 0b101)};
    Trace actual(3, 2);
    actual.set(1, Bits(3, 0b101));
    CHECK(to_vcd(interface, test, actual, expected_of(test, 3)) == R"($version hilt $end
$timescale 1ns $end
$scope module design $end
$var wire 1 sA clk $end
$var wire 1 sB rst $end
$var wire 3 sC q [2:0] $end
$upscope $end
$scope module expected $end
$var wire 3 sD q [2:0] $end
$upscope $end
$scope module hilt $end
$var wire 64 sE step [63:0] $end
$var wire 1 sF mismatch $end
$upscope $end
$enddefinitions $end
#0
0sA
1sB
b000 sC
bxxx sD
b0 sE
0sF
#5
1sA
#10
0sA
0sB
b101 sC
b1x0 sD
b1 sE
1sF
#15
1sA
#20
)");
}

TEST_CASE("a waveform draws a falling edge, or no clock") {
    Interface interface = interface_with({{"a"}}, {});
    CHECK_THAT(idle_waveform(interface), !ContainsSubstring("#5") && !ContainsSubstring("expected"));
    interface.clocks = {{"clk", false}};
    CHECK_THAT(idle_waveform(interface), ContainsSubstring("#0\n1sA\n") && ContainsSubstring("#5\n0sA\n#10\n1sA\n"));
}

TEST_CASE("every signal of a waveform has its own plain name and code") {
    std::vector<Port> ports = {{"$end"}, {"a[0]"}, {"a_0_"}, {"a b\n"}, {"0"}};
    for (int i = 0; i < 800; ++i) ports.push_back({"p" + std::to_string(i)});
    std::istringstream words(idle_waveform(interface_with(ports, {})));
    std::set<std::string> codes;
    std::set<std::string> names;
    for (std::string word; words >> word;) {
        if (word != "$var") continue;
        std::string code;
        std::string name;
        words >> word >> word >> code >> name;
        codes.insert(code);
        names.insert(name);
    }
    CHECK(codes.size() == ports.size() + 2);
    CHECK(names.size() == ports.size() + 2);
    for (const char* name : {"_end", "a_0_", "a_0_2", "a_b_", "port_0"}) CHECK(names.contains(name));
}
